from io import StringIO
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from evalxai.metrics import Counts
from evalxai.plots import evaluation, explanation
from evalxai.plots.style import GREY, NEGATIVE, POSITIVE

TINY = pd.Series({"Preis in $ oder $": 0.004, "Alter <b>": -0.003, "Ort": 0.2})
VALUES = pd.Series({"Preis in $ oder $": 1234.5, "Alter <b>": np.nan, "Ort": "Köln"})
LABELS = ["Ort = Köln", "Preis in $ oder $ = 1234,5", "Alter <b>: fehlt"]


def rows(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


def texts(ax):
    return [text.get_text() for text in ax.texts if text.get_text()]


def dots(chart):
    """Position, row and colour of every dot of a beeswarm."""
    return sorted(
        (x, round(y), to_hex(colour))
        for swarm in chart.ax.collections
        for (x, y), colour in zip(
            swarm.get_offsets(),
            np.resize(swarm.get_facecolor(), (len(swarm.get_offsets()), 4)),
            strict=True,
        )
    )


def test_bars_follow_the_rows_of_the_first_panel():
    panels = {"eins": TINY, "zwei": (2 * TINY).iloc[::-1]}
    left, right = explanation.bars(panels, unit=["m", "s"]).ax[0]
    assert rows(left) == list(TINY.index)
    assert [bar.get_width() for bar in right.patches] == pytest.approx([0.008, -0.006, 0.4])
    assert (right.get_title("left"), right.get_xlabel()) == ("zwei", "s")


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("length", [1, 4])
def test_long_names_stay_inside_the_figure_and_apart(length):
    words = "Wie zufrieden sind Sie mit dem Angebot " * length
    values = pd.Series({f"{words}[{end}]": 0.1 for end in ("Preis", "Service", "Lage")})
    table = pd.DataFrame([values, -values])
    charts = [
        explanation.bars({"Titel": values}, unit=["Abfall der AUC"]),
        explanation.waterfall(0.3, values, values, positive=words),
        explanation.beeswarm(table, table, positive=words),
        evaluation.confusion_matrix(Counts(1, 2, 3, 4), (f"{words}nein", f"{words}ja")),
    ]
    for chart in charts:
        [ax] = chart.figure.axes
        assert ax.get_position().width > 0.35
        assert len(set(rows(ax))) == len(rows(ax))
        labels = [*ax.get_yticklabels(), ax.xaxis.label]
        boxes = [label.get_window_extent() for label in labels]
        assert all(box.x0 >= 0 and box.x1 <= chart.figure.bbox.width for box in boxes)
        assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_values_read_as_they_stand_in_the_table():
    values = [True, np.False_, np.int64(2024), 6.0, 160.49, -1.25e-7, 12345678.0, "<b>"]
    shown = [explanation.describe("x", value).removeprefix("x = ") for value in values]
    assert shown == ["ja", "nein", "2024", "6", "160,49", "−0,000000125", "12345678", "<b>"]


def test_waterfall_steps_from_base_value_to_score():
    ax = explanation.waterfall(0.3, TINY, VALUES, positive="ja").ax
    assert rows(ax) == ["Basiswert", *LABELS, "Score"]
    assert [bar.get_x() for bar in ax.patches] == pytest.approx([0.3, 0.5, 0.504])
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([0.2, 0.004, -0.003])
    colours = [to_hex(bar.get_facecolor()).upper() for bar in ax.patches]
    assert colours == [POSITIVE, POSITIVE, NEGATIVE]
    assert texts(ax) == ["+0,200", "+0,004", "−0,003", "0,300", "0,501"]
    assert ax.get_xlabel() == "Score für „ja“"


def test_waterfall_sums_the_rest_and_shows_no_signed_zero():
    steps = pd.Series({"a": 0.1, "b": -0.00004, "c": 0.00001, "d": -0.00001})
    ax = explanation.waterfall(0.5, steps, positive="ja", top=2).ax
    assert rows(ax)[1:-1] == ["a", "b", "2 weitere Merkmale"]
    assert texts(ax)[:3] == ["+0,100", "−0,00004", "0,000"]


@pytest.mark.parametrize(
    ("base", "step", "shown"),
    [
        (0.0004, -0.0001, ["0,0004", "0,0003"]),
        (0.9996, 0.00039, ["0,99960", "0,99999"]),
        (0.3, 0.0002, ["0,3000", "0,3002"]),
        (0.374, 0.626, ["0,374", "1,000"]),
    ],
)
def test_base_value_and_score_get_the_digits_and_the_room_that_tell_them_apart(base, step, shown):
    for draw in (explanation.waterfall, explanation.force):
        ax = draw(base, pd.Series({"a": step}), positive="ja").ax
        assert [text.split()[-1] for text in texts(ax)[-2:]] == shown
        assert abs(step) > 0.4 * np.ptp(ax.get_xlim())


def test_force_arrows_meet_at_the_score():
    ax = explanation.force(0.3, TINY, VALUES, positive="ja").ax
    tips_and_tails = np.array([arrow.get_xy()[[1, 4], 0] for arrow in ax.patches])
    assert tips_and_tails == pytest.approx(
        np.array([[0.501, 0.301], [0.301, 0.297], [0.501, 0.504]])
    )
    colours = [to_hex(arrow.get_facecolor()).upper() for arrow in ax.patches]
    assert colours == [POSITIVE, POSITIVE, NEGATIVE]
    assert texts(ax) == [
        f"{LABELS[0]}\n+0,200",
        f"{LABELS[1]}\n+0,004",
        f"{LABELS[2]}\n−0,003",
        "Basiswert 0,300",
        "Score 0,501",
    ]


def test_force_sums_the_rest_by_direction():
    steps = pd.Series({"a": 0.2, "b": 0.03, "c": 0.02, "d": -0.01, "e": 0.0})
    data = explanation.force(0.5, steps, positive="ja", top=1).data
    assert list(data["Schritt"]) == ["Basiswert", "a", "2 weitere", "d", "Score"]
    assert list(data["Wert"]) == pytest.approx([0.5, 0.2, 0.05, -0.01, 0.74])


@pytest.mark.parametrize("shift", [-0.03, 0, 0.03])
def test_force_labels_neither_overlap_nor_leave_the_figure(shift):
    names = [f"Ein recht langer Merkmalsname {i}" for i in range(12)]
    steps = pd.Series(np.random.default_rng(0).normal(shift, 0.02, 12), names)
    chart = explanation.force(0.5, steps, positive="ja")
    boxes = [text.get_window_extent() for text in chart.ax.texts if text.get_text()]
    assert all(chart.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_force_without_any_contribution():
    ax = explanation.force(0.5, pd.Series({"a": 0.0}), positive="ja").ax
    assert texts(ax) == ["Basiswert 0,500", "Score 0,500"]


def test_beeswarm_orders_rows_by_mean_size_and_colours_by_value():
    contributions = pd.DataFrame({"a": [0.1, 0.11, 0.12], "b": [-0.4, 0.0, 0.4], "c": 0.01})
    values = pd.DataFrame({"c": 1, "b": [9, 1, 5], "a": [1, 2, 3000]}, index=[7, 7, 2])
    chart = explanation.beeswarm(contributions, values, positive="ja", top=2)
    low, middle, high = (to_hex(explanation.LOW_TO_HIGH(share)) for share in (0.0, 0.5, 1.0))
    assert rows(chart.ax) == ["b", "a"]
    assert dots(chart) == [
        (-0.4, 0, high),
        (0.0, 0, low),
        (0.1, 1, low),
        (0.11, 1, middle),
        (0.12, 1, high),
        (0.4, 0, middle),
    ]
    assert list(chart.data["Wert"]) == [9, 1, 5, 1, 2, 3000]
    key = [text.get_text() for text in chart.figure.legends[0].texts]
    assert key == ["Merkmalswert:", "niedrig", "mittel", "hoch"]


@pytest.mark.parametrize(
    ("column", "grey"),
    [
        (["x", "y", None], [True, True, True]),
        (pd.Categorical([1, 2, 3]), [True, True, True]),
        ([np.nan] * 3, [True, True, True]),
        (pd.array([1, None, 3], dtype="Int64"), [False, True, False]),
        (pd.array([True, False, None], dtype="boolean"), [False, False, True]),
        ([True, False, True], [False, False, False]),
        ([5, 5, 5], [False, False, False]),
    ],
)
def test_beeswarm_marks_values_without_an_order_and_says_so(column, grey):
    contributions, values = pd.DataFrame({"a": [-0.1, 0.0, 0.1]}), pd.DataFrame({"a": column})
    chart = explanation.beeswarm(contributions, values, positive="ja")
    assert [colour.upper() == GREY for *_, colour in dots(chart)] == grey
    key = [text.get_text() for text in chart.figure.legends[0].texts]
    assert ("Kategorie oder fehlend" in key) == any(grey)


def test_beeswarm_of_many_cases_stays_small_and_keeps_its_outliers():
    table = pd.DataFrame({"a": [*np.random.default_rng(0).normal(0, 0.02, 20_000), 0.3]})
    chart = explanation.beeswarm(table, table, positive="ja")
    assert len(chart.render("svg")) < 100_000
    assert dots(chart)[-1][0] == 0.3
    assert len(chart.data) == len(table)


def test_beeswarm_refuses_tables_of_different_cases():
    table = pd.DataFrame({"a": [0.1, 0.2]})
    with pytest.raises(ValueError, match="dieselben Fälle"):
        explanation.beeswarm(table, table.iloc[:1], positive="ja")


@pytest.mark.parametrize(
    "draw",
    [
        lambda: explanation.waterfall(0.3, TINY, positive="$^$"),
        lambda: explanation.force(0.3, TINY, positive="$^$"),
        lambda: explanation.beeswarm(TINY.to_frame().T, VALUES.to_frame().T, positive="$^$"),
    ],
)
def test_names_stay_text(draw):
    """As maths, "$^$" would fail to render; unescaped, "<b>" would break the SVG."""
    bundle, metadata = draw()._repr_mimebundle_()
    assert ElementTree.fromstring(bundle["image/svg+xml"]).tag.endswith("svg")
    assert set(TINY.index) <= set(pd.read_csv(StringIO(metadata["csv"])).iloc[:, 0])
