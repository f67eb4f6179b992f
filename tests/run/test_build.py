"""The build cannot lie: every change shows, and every fault fails and names its page."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest
from bs4 import BeautifulSoup

from projects import JUPYTER_BOOK, build, built, small_project


def cell(code, metadata=""):
    return f"```{{code-cell}}\n---\ntags: []\n{metadata}\n---\n{code}\n```\n"


def figure(code="chart", name="abb-a", caption="Ein Bild.", alt="Leere Achsen."):
    return cell(
        f"from evalxai.plots.chart import Chart\nwith Chart(None) as chart: pass\n{code}",
        f"mystnb: {{figure: {{name: '{name}', caption: '{caption}'}}, image: {{alt: '{alt}'}}}}",
    )


def article(folder, page):
    html = (folder / "_build" / "html" / "book" / f"{page}.html").read_text("utf-8")
    return BeautifulSoup(html, "html.parser").article


def replace(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


FAULTS = {
    "absturz": (cell("1 / 0"), "ZeroDivisionError"),
    "behauptung": (cell("assert 1 > 2"), "Aussage des Textes stimmt nicht"),
    "tippfehler": ("{eval}`recal`", "NameError"),
    "kommazahl": ("{eval}`1 / 3`", "float statt Text"),
    "formel": ("$x = {eval}`recal`$", "NameError"),
    "warnung": (cell("import warnings; warnings.warn('wackelig')"), "wackelig"),
    "abbruch": (cell("import os; os._exit(3)"), "Status 3"),
    "pyplot": (cell("import matplotlib.pyplot as plt; plt.plot([1])"), "ohne Bild"),
    "ausgabe": (cell("print('anders')", "expected_output: praxis-printed.txt"), "weicht"),
}
FLAWS = {
    "verweis": ("{numref}`abb-fehlt`", "abb-fehlt"),
    "link": ("[hier](fehlt.md)", "fehlt"),
    "quelle": ("{cite:p}`niemand2000`", "niemand2000"),
    "bild": (figure("None", name="abb-b"), "ohne Bild"),
    "label": (figure(name=""), "ohne Label"),
    "unterschrift": (figure(name="abb-c", caption=""), "ohne Bildunterschrift"),
    "alternativtext": (figure(name="abb-d", alt=""), "ohne Alternativtext"),
}


@pytest.mark.parametrize("faults", [FAULTS, FLAWS], ids=["cells", "markup"])
def test_faults_fail_every_build_and_name_their_page(tmp_path, faults):
    pages = {name: f"# Seite\n\n{text}" for name, (text, _) in faults.items()}
    small_project(tmp_path, index="# Start", **pages)
    for _ in range(2):
        result = build(tmp_path)
        assert result.returncode != 0
        for name, (_, cause) in faults.items():
            # The cause stands after this page's name and before the next one's.
            assert re.search(rf"{name}\.md((?!\.md[:,]).)*{cause}", result.stdout, re.S), name
    if faults is FAULTS:
        assert "+anders" in result.stdout and "sphinx/application.py" not in result.stdout
        assert "-  AUC = 0.995" in result.stdout
        assert "evalxai praxis > book/praxis-printed.txt" in result.stdout


def counted_page(name, code="", metadata=""):
    """A page that notes each of its runs in the project's folder."""
    note = f"with open('{name}.runs', 'a') as file: file.write('x')"
    return f"# {name}\n\n" + cell(f"{note}\nfrom evalxai import SEED\n{code}", metadata)


def runs(folder):
    return {file.stem: len(file.read_text()) for file in folder.glob("*.runs")}


def site(folder):
    html = folder / "_build" / "html"
    files = (file for file in html.rglob("*") if file.is_file())
    return {str(file.relative_to(html)): file.read_bytes() for file in files}


@pytest.fixture
def project(tmp_path):
    folder = small_project(
        tmp_path / "Größe und Maß",
        index=counted_page("index") + "Startwert {eval}`SEED`.",
        zweite=counted_page("zweite") + "Alter Satz.",
        praxis=counted_page("praxis", "print('fest')", "expected_output: fest.txt"),
    )
    (folder / "book" / "fest.txt").write_text("fest\n")
    for stray in ("README.md", "docs/notiz.md", ".venv/lib/paket.md"):
        (folder / stray).parent.mkdir(parents=True, exist_ok=True)
        (folder / stray).write_text("# Fremd\n\n" + cell("1 / 0"))
    return built(folder)


def test_a_page_is_skipped_only_while_nothing_changed(project, tmp_path):
    replace(project / "book" / "zweite.md", "Alter Satz", "Neuer Satz")
    assert "Neuer Satz" in article(built(project), "zweite").text
    assert runs(project) == {"index": 1, "zweite": 2, "praxis": 2}

    replace(project / "src" / "evalxai" / "__init__.py", "20260627", "20260628")
    assert "Startwert 20260628" in article(built(project), "index").text

    replace(
        project / "book" / "_ext" / "chapter" / "run" / "runner.py", "str(value)", "f'[{value}]'"
    )
    assert "Startwert [20260628]" in article(built(project), "index").text

    replace(project / "_config.yml", "  - 4\n", "  - 5\n")
    assert article(built(project), "zweite").h1.text.startswith("3.5.1")

    metadata = tmp_path / "site" / "neu-1.0.dist-info" / "METADATA"
    metadata.parent.mkdir(parents=True)
    metadata.write_text("Metadata-Version: 2.1\nName: neu\nVersion: 1.0\n")
    rebuilt = site(built(project, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}))
    assert runs(project) == {"index": 5, "zweite": 6, "praxis": 6}

    shutil.rmtree(project / "_build")
    assert rebuilt == site(built(project))


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_a_rebuild_after_a_failed_and_a_killed_build_equals_a_clean_one(project):
    clean, page = site(project), project / "book" / "zweite.md"
    original = page.read_text("utf-8")

    page.write_text(f"{original}\n\n{figure()}\n{{numref}}`abb-fehlt`", "utf-8")
    assert build(project).returncode != 0
    page.write_text(original, "utf-8")
    assert site(built(project)) == clean

    wait = "open('wartet', 'w').close(); import time; time.sleep(60)"
    page.write_text(f"{original}\n\n{cell(wait)}", "utf-8")
    with subprocess.Popen([JUPYTER_BOOK, "build", "."], cwd=project, start_new_session=True) as run:
        while run.poll() is None and not (project / "wartet").exists():
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGKILL)
    page.write_text(original, "utf-8")
    assert site(built(project)) == clean


def test_numbers_count_on_through_the_chapter_and_values_fit_their_place(tmp_path):
    page = (
        "# Seite\n\n"
        + figure(name="abb-NAME", alt="Wert {eval}`6 * 7`")
        + cell("from evalxai.formatting import Table, pct")
        + ":::{table} Zahlen\n\n{eval}`Table('ab', ['12'])`\n:::\n\n"
        + "$$x = {eval}`pct(0.125)`$$ (eq-NAME)\n\n{numref}`abb-eins`, {eq}`eq-eins`"
    )
    pages = {name: page.replace("NAME", name) for name in ("eins", "zwei")}
    second = article(built(built(small_project(tmp_path, index="# Start", **pages))), "zwei")
    for text in ("3.4.2 Seite", "Abb. 3.4.2", "Tab. 3.4.2", "(3.4.2)", "Abb. 3.4.1, (3.4.1)"):
        assert text in second.text
    assert r"x = 12{,}5\,\%" in second.text
    assert second.img["alt"] == "Wert 42"
