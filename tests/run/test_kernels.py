"""A page runs as it would in Jupyter."""

import os
import shutil

import nbformat
import pytest
from nbformat import v4

from projects import article, built, cell, settings, site, small_project

CELLS = {
    "reihenfolge": cell("display('eins'); print('zwei'); display('drei')"),
    "semikolon": cell("'stumm';"),
    "prozess": cell("%matplotlib inline\n!echo aus der Shell"),
    "erwartet": cell("assert 1 > 2, 'gewollt'", tags="raises-exception") + cell("print('weiter')"),
    "ausgelassen": cell("print(1 / 0)", tags="skip-execution"),
    "leise": cell("import sys; print('laut', file=sys.stderr)", tags="remove-stderr"),
    "gefangen": cell("try:\n    assert 0\nexcept AssertionError:\n    print('gefangen')"),
    "pyplot": cell("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"),
}
PROSE = """
## Zahlen
In `df$x` steht {eval}`"0,95"`, also $x = {eval}`"0,95"`$, für 5 \\$.
Wörtlich: `` {eval}`nichts` ``.

```{math}
y = {eval}`"1,5"`
```

:::{note}
{eval}`"2,5"` und $z = {eval}`"2,5"`$
:::
"""
FRONT_MATTER = """\
---
jupytext: {text_representation: {extension: .md, format_name: myst}}
kernelspec: {name: fremd, display_name: Fremd, language: python}
---
"""


def project(folder):
    sections = "".join(f"## {name}\n{text}\n" for name, text in CELLS.items())
    small_project(folder, index=f"{FRONT_MATTER}# Start\n{sections}{PROSE}", heft="")
    (folder / "book" / "heft.md").unlink()
    old = v4.new_output("stream", text="veraltet")
    cells = [
        v4.new_markdown_cell("# Ein Heft"),
        v4.new_code_cell("antwort = 6 * 7\nprint(antwort + 1)", outputs=[old]),
        v4.new_markdown_cell("Die Antwort ist {eval}`antwort`."),
    ]
    nbformat.write(v4.new_notebook(cells=cells), folder / "book" / "heft.ipynb")
    return folder


@pytest.fixture(scope="module")
def forked(tmp_path_factory):
    return built(project(tmp_path_factory.mktemp("kernels")))


def outputs(folder, section):
    return [o.text.strip() for o in article(folder, "index").select(f"#{section} .output")]


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ("reihenfolge", ["'eins'", "zwei", "'drei'"]),
        ("semikolon", []),
        ("prozess", ["aus der Shell"]),
        ("ausgelassen", []),
        ("leise", []),
        ("gefangen", ["gefangen"]),
    ],
)
def test_outputs_are_those_of_jupyter(forked, section, expected):
    assert outputs(forked, section) == expected


def test_an_expected_error_is_shown_and_the_page_goes_on(forked):
    error, after = outputs(forked, "erwartet")
    assert error.endswith("AssertionError: gewollt") and after == "weiter"


def test_pyplot_gives_a_picture(forked):
    assert article(forked, "index").select_one("#pyplot img")["src"].endswith(".svg")


def test_myst_decides_what_is_maths_and_what_is_code(forked):
    text = article(forked, "index").select_one("#zahlen").text
    for expected in ("steht 0,95, also", "x = 0{,}95", "{eval}`nichts`", "y = 1{,}5", "2,5 und"):
        assert expected in text
    assert "z = 2{,}5" in text


def test_an_ipynb_is_a_page_and_runs_again(forked):
    text = article(forked, "heft").text
    assert "43" in text and "Die Antwort ist 42." in text and "veraltet" not in text


def test_cold_kernels_on_a_new_machine_give_the_same_site(forked, tmp_path):
    """As on Windows and macOS: no fork, and matplotlib has not yet looked for fonts."""
    folder = shutil.copytree(forked, tmp_path / "b", ignore=shutil.ignore_patterns("_build"))
    with settings(folder) as config:
        config["sphinx"]["config"]["chapter_fork"] = False
    (tmp_path / "sitecustomize.py").write_text(  # the notice of a slow scan, at once
        "import threading\nstart = threading.Timer.start\n"
        "threading.Timer.start = lambda t: t.function() if t.interval == 5 else start(t)"
    )
    new = {"MPLCONFIGDIR": str(tmp_path / "matplotlib"), "PYTHONPATH": str(tmp_path)}
    assert site(built(folder, env=os.environ | new)) == site(forked)
