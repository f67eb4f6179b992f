"""The page "Eigene Daten", run as a student would: with one cell changed."""

import re
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from markdown_it import MarkdownIt
from myst_nb.core.read import read_myst_markdown_notebook
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

from evalxai.metrics import count, decide
from projects import ROOT
from tables import customers, noise, visits

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

HERE = Path(__file__).parent
PAGE = (ROOT / "book" / "eigene-daten.md").read_text("utf-8")
TODAY = read_myst_markdown_notebook(PAGE)
RELEASED = nbformat.read(HERE / "notebook-1.0.0.json", 4)
BALANCED = RandomForestClassifier(10, class_weight="balanced")


def run(notebook, **settings):
    """The notebook's names at its end, and its text outputs as HTML."""
    shell = InteractiveShell.instance()
    try:
        with capture_output() as captured:
            for cell in notebook.cells:
                if cell.cell_type == "code":
                    shell.run_cell(cell.source).raise_error()
                    shell.user_ns.update(settings if cell.source.startswith("table = ") else {})
        texts = [output.data.get("text/markdown", "") for output in captured.outputs]
        return dict(shell.user_ns), MarkdownIt().enable("table").render("\n\n".join(texts))
    finally:
        shell.restore_sys_module_state()
        InteractiveShell.clear_instance()


def test_the_notebook_of_1_0_0_still_runs():
    assert "trennt besser als der Zufall" in run(RELEASED)[1]


@pytest.mark.parametrize("notebook", [TODAY, RELEASED], ids=["today", "1.0.0"])
def test_both_figures_share_the_base_value_of_a_weighted_forest(notebook):
    names, _ = run(notebook, table=noise(400, 0.1), target="krank", positive="ja", model=BALANCED)
    background = names.get("background", names["cases"])
    base = names["study"].model.predict_proba(background)[:, 1].mean()
    assert [names[n].base_values[0] for n in ("shap_values", "one")] == pytest.approx([base] * 2)


def test_one_changed_cell_analyses_another_table():
    table = customers(300).replace({"nein": "<b>*nein* $"})
    model = HistGradientBoostingClassifier(max_iter=20)
    names, shown = run(TODAY, table=table, target="Kündigung", positive="ja", model=model)
    assert "Fälle: 300" in shown and "besser als der Zufall." in shown
    assert "„&lt;b&gt;*nein* $“" in shown and not re.search("kündigt|Tumor|artig", shown)
    typed = float(re.search(r"Ab einem Score von (\S+)", shown)[1].replace(",", "."))
    assert count(names["study"].y_test, decide(names["study"].scores, typed)) == names["counts"]


@pytest.mark.parametrize("time", [None, "Tag"])
def test_visits_of_the_same_patients_prove_nothing(time):
    table = visits().assign(Tag=pd.date_range("2024-01-01", periods=320).strftime("%d.%m.%Y"))
    settings = {"target": "krank", "positive": "ja", "unit": "Patienten-ID", "time": time}
    names, shown = run(TODAY, table=table if time else visits(), model=BALANCED, **settings)
    assert "nicht belegt" in shown and "nie auf beiden Seiten" in shown
    assert "80 verschiedene; Zeilen je Wert: 4" in names["data"].overview().rows[1]


def test_the_pages_way_to_read_a_file_survives_trailing_semicolons():
    names, file = {"pd": pd}, HERE / "trailing-semicolon.csv"
    code = re.search(r"```python\n(table = pd.read_csv.*?)```", PAGE, re.S)[1]
    exec(code.replace('"meine-daten.csv"', repr(str(file))), names)
    assert names["table"].iloc[0].to_dict() == {
        "Alter": 20,
        "krank": "ja",
        "Raucher": "nein",
        "BMI": 20.5,
    }
