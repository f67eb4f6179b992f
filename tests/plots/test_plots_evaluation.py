from io import StringIO

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.colors import to_hex

from evalxai.metrics import Counts
from evalxai.plots import evaluation
from evalxai.plots.chart import Chart
from evalxai.plots.style import NEGATIVE, POSITIVE

COUNTS = Counts(tp=6, fp=1, fn=2, tn=9)


def test_the_matrix_has_true_classes_in_rows():
    chart = evaluation.confusion_matrix(COUNTS, ("nein", "ja"))
    numbers = [text for text in chart.ax.texts if text.get_text().isdigit()]
    drawn = {tuple(np.round(text.get_position()[::-1])): text.get_text() for text in numbers}
    assert drawn == {(0, 0): "9", (0, 1): "1", (1, 0): "2", (1, 1): "6"}
    assert chart.ax.get_ylabel() == "Wahre Klasse"
    assert chart.data.set_index(["wahr", "vorhergesagt"]).loc[("ja", "nein"), "Fälle"] == 2
    colours = [to_hex(patch.get_facecolor()).upper() for patch in chart.ax.patches]
    assert colours == [NEGATIVE, NEGATIVE, POSITIVE, POSITIVE]


def test_the_roc_mark_is_false_positive_rate_and_recall():
    chart = evaluation.roc(np.array([0, 0.1, 1]), np.array([0, 0.75, 1]), 0.825, {"t": COUNTS})
    lines = {line.get_label(): line.get_xydata().tolist() for line in chart.ax.lines}
    assert lines["t"] == [[0.1, 0.75]]
    assert lines["Modell (AUC = 0,825)"] == [[0, 0], [0.1, 0.75], [1, 1]]
    assert "0,2" in [label.get_text() for label in chart.ax.get_xticklabels()]


def test_intervals_run_from_low_to_high():
    table = pd.DataFrame({"value": [0.8], "low": [0.6], "high": [0.9]}, ["Recall"])
    chart = evaluation.intervals(table, pd.Series({"Recall": 0.1}))
    assert chart.ax.collections[0].get_segments()[0][:, 0].tolist() == [0.6, 0.9]
    assert [line.get_xdata()[0] for line in chart.ax.lines] == [0.8, 0.1]


def test_a_chart_keeps_text_as_text_and_leaves_the_global_style_alone():
    before = dict(matplotlib.rcParams)
    with Chart(pd.DataFrame({"=Name": ["=1+1", "a,b"], "Wert": [-1.5, 2]})) as chart:
        chart.ax.set_title(r"$\kaputt$ <b>")
    bundle, metadata = chart._repr_mimebundle_()
    table = pd.read_csv(StringIO(metadata["csv"]))
    assert table.to_dict("list") == {"'=Name": ["'=1+1", "a,b"], "Wert": [-1.5, 2]}
    assert "<b>" not in bundle["image/svg+xml"]
    assert dict(matplotlib.rcParams) == before
