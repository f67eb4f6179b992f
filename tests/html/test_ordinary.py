"""What any Jupyter Book offers, in HTML, PDF and notebook, under the settings of version 1.0.0."""

import os
import shutil
import subprocess
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect

from projects import ROOT, built, need_tex, settings, small_project

INPUTS = ROOT / "tests" / "inputs"
PAGE = "_build/html/book/probe.html"
START = "# Start\n\nWert {glue:text}`probe.md::anteil:.1f`\n\n```{glue} linie\n:doc: probe.md\n```"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    page = (INPUTS / "ordinary.md").read_text("utf-8")
    folder = small_project(tmp_path_factory.mktemp("ordinary"), index=START, probe=page)
    Image.radial_gradient("L").save(folder / "book/foto.png")
    (folder / "book/werte.csv").write_text("Name,Größe\nA & B,1.5\nC_1,2.25\n", "utf-8")
    (folder / "book/privat.csv").write_text("nicht,angeboten\n")
    (folder / "src/hilfen.py").write_text("import yaml\ndef double(x):\n    return 2 * x\n")
    shutil.copy(INPUTS / "config-1.0.0.yml", folder / "_config.yml")
    with settings(folder) as config:
        config["logo"] = config["html"]["favicon"] = "book/foto.png"
        config["html"] |= {
            "extra_footer": '<a href="https://example.org/impressum">Impressum</a>',
            "announcement": "Klausur am <b>Montag</b>",
            "use_issues_button": True,
            "use_edit_page_button": True,
        }
        config["repository"] = {"url": "https://example.org/r.git", "branch": "main"}
        config["sphinx"]["extra_extensions"] = ["sphinx.ext.todo", "sphinx_togglebutton"]
        config["sphinx"]["config"]["extensions"].append("sphinx_design")
        config["sphinx"]["config"] |= {"todo_include_todos": True, "chapter_preload": []}
    return built(folder)


def parse(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


def test_the_frame_shows_the_owners_settings(project):
    page = parse(project / PAGE)
    assert {link.text: link["href"] for link in page.footer("a")} == {
        "Quelltext": "https://example.org/r",
        "Fehler melden": "https://example.org/r/issues",
        "Seite bearbeiten": "https://example.org/r/edit/main/book/probe.md",
        "Impressum": "https://example.org/impressum",
    }
    assert page.select_one(".announcement b").text == "Montag"
    assert page.select_one(".logo")["src"] == page.find(rel="icon")["href"] == "../_static/foto.png"


def test_only_a_page_that_uses_sphinx_design_loads_it(project):
    assert "sphinx-design.min.css" in (project / PAGE).read_text("utf-8")
    assert "design" not in str(parse(project / "_build/html/book/index.html").head)


def test_glue_reaches_another_page(project, visit):
    article = visit(project / "_build/html/book/index.html").page.locator("article")
    expect(article).to_contain_text("Wert 12.5")
    assert article.locator("img").evaluate("image => image.naturalWidth") > 100


def test_the_page_shows_and_folds_what_it_should(project, visit):
    page = visit(project / PAGE, width=360).page
    article = page.locator("article")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 5
    for text in (
        "Wert 12.5",
        "Randnotiz.",
        "Gleich sichtbar",
        "verzierten",
        "weiteren Erweiterung",
    ):
        expect(article.get_by_text(text).first).to_be_visible()
    expect(article.get_by_role("cell", name="A & B")).to_have_count(2)
    expect(article.locator(".sk-top-container")).to_be_visible()
    assert "nur Ausgabe" in article.inner_text() and "nur Eingabe" not in article.text_content()
    assert '"nur", "Ausgabe"' not in article.text_content()
    for title, text in {
        "Mehr dazu": "Umgeschaltet.",
        "Bemerkung": "Eine gefaltete Notiz.",
        "Schlicht": "Im schlichten Kasten.",
        "Zweiter Reiter": "Zwei.",
        "Ausgabe zeigen": "gefaltete Ausgabe",
        "Code zeigen": "gefaltete Zelle",
    }.items():
        expect(article.get_by_text(text, exact=True)).to_be_hidden()
        article.get_by_text(title, exact=True).click()
        expect(article.get_by_text(text, exact=True)).to_be_visible()


SAID = [
    *("Am Rand", "Die Fußnote", "12.5", "Ein kleines Foto", "Umgeschaltet", "Bemerkung", "Warnung"),
    *("Verziert", "verzierten Kasten", "Karte B", "Zweiter Reiter", "Zwei.", "nur Ausgabe"),
]


def test_the_notebook_holds_it_all_and_needs_no_sphinx(project):
    notebook = nbformat.read(project / "_build/html/notebooks/probe.ipynb", nbformat.NO_CONVERT)
    nbformat.validate(notebook)
    text, code = (
        "\n".join(cell.source for cell in notebook.cells if cell.cell_type == kind)
        for kind in ("markdown", "code")
    )
    assert [words for words in [*SAID, "<td>A &amp; B</td>"] if words not in text] == []
    assert text.count("data:image/png;base64,") == 3
    assert "glue" not in code and '"nur", "Ausgabe"' not in code
    kinds = [set(o.get("data", [])) for cell in notebook.cells for o in cell.get("outputs", [])]
    assert kinds[:4] == [{"text/html", "text/plain"}] * 3 + [{"image/png", "text/plain"}]


def test_the_bundle_adds_the_owners_module_and_only_the_data_on_offer(project):
    with ZipFile(project / "_build/html/notebooks/notebooks.zip") as bundle:
        names, requirements = bundle.namelist(), bundle.read("requirements.txt").decode()
    assert {"werte.csv", "paket/src/hilfen.py"} <= set(names) and "privat.csv" not in names
    assert "pyyaml" in requirements.splitlines()


def test_the_pdf_prints_it_all(project):
    need_tex()
    built(project, "--builder", "pdflatex", env=os.environ | {"LATEXMKOPTS": "-xelatex -silent"})
    pdf = project / "_build/latex/kapitel.pdf"
    text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8")
    expected = [*SAID, "2.25", "C_1", "Breite Spalte 13", "LogisticRegression(C=3)"]
    assert [words for words in expected if words not in text] == []
    assert (project / "_build/latex/kapitel.tex").read_text("utf-8").count(r"\sphinxtoprule") == 2
