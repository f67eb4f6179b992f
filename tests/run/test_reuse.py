"""A rebuild equals a clean build whichever file changed, and runs no page without need."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from projects import article, built, cell, replace, site, small_project


def counted_page(name, code="", metadata=""):
    """A page that notes each of its runs in its folder."""
    note = f"with open('{name}.runs', 'a') as file: file.write('x')"
    return f"# {name}\n\n" + cell(f"{note}\nfrom evalxai import SEED\n{code}", metadata)


def reruns(folder, **options):
    """The pages that one more build runs."""
    before = {file: file.read_text() for file in folder.glob("book/*.runs")}
    files = built(folder, **options).glob("book/*.runs")
    return {file.stem for file in files if file.read_text() != before.get(file)}


@pytest.fixture
def project(tmp_path):
    folder = small_project(
        tmp_path / "Größe und Maß [2027]",
        index=counted_page("index") + "Startwert {eval}`SEED`.",
        zweite=counted_page("zweite") + "Alter Satz.",
        praxis=counted_page("praxis", "print('fest')", "expected_output: fest.txt"),
    )
    (folder / "book" / "fest.txt").write_text("fest\n")
    for stray in ("README.md", "docs/notiz.md", ".venv/lib/paket.md"):
        (folder / stray).parent.mkdir(parents=True, exist_ok=True)
        (folder / stray).write_text("# Fremd\n\n" + cell("1 / 0"))
    return folder


def test_prose_and_new_pages_leave_other_results_alone(project):
    built(project)
    replace(project / "book" / "zweite.md", "Alter Satz", "Neuer Satz {download}`fest.txt`")
    (project / "neu.md").write_text("# Neu\n")
    (project / "book" / "dritte.md").write_text(counted_page("dritte"))
    added = "  - file: book/zweite\n  - file: neu\n  - file: book/dritte\n"
    replace(project / "_toc.yml", "  - file: book/zweite\n", added)
    assert reruns(project) == {"dritte", "praxis"}
    assert "Neuer Satz" in article(project, "zweite").text and "neu.html" in site(project)

    replace(project / "book" / "zweite.md", "{download}`fest.txt`", "{eval}`SEED + 1`")
    replace(project / "_toc.yml", "  - file: neu\n", "")
    (project / "book" / "index.md").rename(project / "book" / "start.md")
    replace(project / "_toc.yml", "book/index", "book/start")
    assert reruns(project) == {"index", "zweite", "praxis"}
    assert "Neuer Satz 20260628" in article(project, "zweite").text
    rebuilt = site(project)
    shutil.rmtree(project / "_build")
    assert rebuilt == site(built(project)) and b"book/start.html" in rebuilt["index.html"]


def test_no_input_of_a_page_goes_stale(project, tmp_path):
    """Each input holds a number. They change one by one, so that none covers for another."""

    def database(value):
        with closing(sqlite3.connect(project / "book" / "werte.db")) as connection:
            connection.execute(f"pragma user_version = {value}")

    def writes(file, form="{}"):
        return lambda value: file.write_text(form.format(value))

    (project / "book" / "fotos").mkdir()
    inputs = {
        "open('wert.csv').read()": writes(project / "book" / "wert.csv"),
        "__import__('hilfen').WERT": writes(project / "src" / "hilfen.py", "WERT = {}"),
        "open('../docs/notiz.md').read()": writes(project / "docs" / "notiz.md"),
        "open('../../draussen.txt').read()": writes(tmp_path / "draussen.txt"),
        "connect('werte.db').execute('pragma user_version').fetchone()[0]": database,
        "max(glob('fotos/*.png'))[6:-4]": lambda v: (project / f"book/fotos/{v}.png").touch(),
    }
    code = "from glob import glob\nfrom sqlite3 import connect"
    roles = " ".join(f"{{eval}}`{expression}`" for expression in inputs)
    (project / "book" / "zweite.md").write_text(f"# Z\n{cell(code)}\nWerte: {roles}")
    replace(project / "_toc.yml", "  - file: book/praxis\n", "")
    for write in inputs.values():
        write(1)
    built(project)
    for done, write in enumerate(inputs.values(), 1):
        write(22)
        expected = ["22"] * done + ["1"] * (len(inputs) - done)
        assert f"Werte: {' '.join(expected)}" in article(built(project), "zweite").text

    metadata = tmp_path / "site" / "neu-1.0.dist-info" / "METADATA"
    metadata.parent.mkdir(parents=True)
    metadata.write_text("Metadata-Version: 2.1\nName: neu\nVersion: 1.0\n")
    assert reruns(project, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}) == {"index"}


def test_an_edit_during_a_build_that_is_undone_leaves_no_trace(tmp_path):
    """A process of the page's own stands in for the author's editor, in the first build only."""
    edit = "import pathlib; pathlib.Path('../src/hilfen.py').write_text('WERT = 222')"
    code = (
        "import os, subprocess, sys\n"
        f"if os.environ.get('EDIT'): subprocess.run([sys.executable, '-c', {edit!r}])\n"
        "from hilfen import WERT"
    )
    folder = small_project(tmp_path, index=f"# Start\n{cell(code)}\nWert {{eval}}`WERT`")
    (folder / "src" / "hilfen.py").write_text("WERT = 1")
    assert "Wert 222" in article(built(folder, env=os.environ | {"EDIT": "1"}), "index").text
    (folder / "src" / "hilfen.py").write_text("WERT = 1")
    assert "Wert 1" in article(built(folder), "index").text
