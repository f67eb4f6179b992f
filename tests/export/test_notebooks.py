"""The notebooks that readers download: how they read, and that they run."""

import ast
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import jupytext
import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from markdown_it import MarkdownIt
from myst_nb.core.render import get_mime_priority
from nbclient import NotebookClient

from chapter.export.notebooks import UNSEEN
from projects import ROOT, built, settings, site, small_project


def shows_code(page):
    cells = jupytext.read(page, fmt="md:myst").cells
    unseen = {"remove-cell", "remove-input", "explorable", "practice"}
    return any(c.cell_type == "code" and not unseen & {*c.metadata.get("tags", [])} for c in cells)


PAGES = sorted(page.stem for page in ROOT.glob("book/*.md") if shows_code(page))
NOTEBOOKS = [*PAGES, "aufgaben-loesungen"]
RAW_MYST = re.compile(
    r"\{[\w:-]+\}`|^[> ]*(:::|```\{|\([\w-]+\)=$|:[\w-]+: )|\$\$ *\([\w-]+\)$", re.M
)

SAMPLE = r"""(sec-probe)=
# Probe

```{code-cell}
:tags: [remove-cell]
price = 7
for_the_text = 2 * price
print("unseen")
```

```{code-cell}
miss_cost = 10
assert miss_cost > 0
assert miss_cost == 10, "kostet so viel wie zehn Fehlalarme"
```

```{code-cell}
:tags: [hide-input]
assert miss_cost > 5
print(miss_cost * price)
```

Ein Fehler kostet so viel wie zehn Fehlalarme.

3\. Platz: {eval}`price` \$ für a\*b\*c und \<b\>, siehe {eq}`eq-satz`, {numref}`tab-werte`,
{numref}`sec-probe` und [dort](https://example.org/a).

:::{admonition} Merke
$$
a &= b \\
  &> c
$$ (eq-satz)
:::

:::{table} Werte
:name: tab-werte

| Name | Wert |
|:--|--:|
| $P(A\|B)$ | 1 |
:::

```{literalinclude} ../src/evalxai/formatting.py
:pyobject: listing
```

:::{exercise} Verdoppeln
:label: auf-doppelt
Rechnen Sie.
:::

:::{solution-start} auf-doppelt
:::

So geht es:

```{code-cell}
print(2 * price)
```

:::{solution-end}
:::

```{code-cell}
---
tags: [explorable]
explorable: {name: fall, title: Titel, question: Wie, answer: So., figure: tab-werte}
---
from IPython.display import JSON
JSON({"only": "for the browser"})
```

```{code-cell}
:tags: [remove-cell]
assert price == 7
```
"""


def read(html, page):
    return nbformat.read(html / "notebooks" / f"{page}.ipynb", nbformat.NO_CONVERT)


def prose(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def web_page(html, page):
    return BeautifulSoup((html / "book" / f"{page}.html").read_text("utf-8"), "html.parser")


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = small_project(tmp_path_factory.mktemp("sample"), index="# Start\n", probe=SAMPLE)
    with settings(folder) as config:
        config["author"], config["html"]["baseurl"] = "Ada *Eins*", "https://example.org/k/"
        config["sphinx"]["config"]["chapter_licence"] = "CC BY 4.0"
    return built(folder)


def test_myst_becomes_plain_markdown(sample):
    text = prose(read(sample / "_build/html", "probe"))
    shown = MarkdownIt("commonmark").enable("table").render(text)
    assert shown.startswith("<h1>3.4.1 Probe</h1>")
    assert (
        "<p>3. Platz: 7 $ für a*b*c und &lt;b&gt;, siehe (3.4.1), Tab. 3.4.1, Abschnitt 3.4.1 "
        'und <a href="https://example.org/a">dort</a>.</p>'
    ) in shown
    assert r"> $$\begin{aligned} a &= b \\ &> c \end{aligned} \tag{3.4.1}$$" in text
    assert "Tab. 3.4.1: Werte\n\n| Name | Wert |\n| :-- | --: |\n| $P(A\\vert B)$ | 1 |" in text
    assert '<code class="language-python">def listing(' in shown
    assert "<strong>Aufgabe 3.4.1 (Verdoppeln)</strong>" in shown


def test_the_first_cell_says_where_it_is_from_and_what_to_do(sample):
    first = read(sample / "_build/html", "probe").cells[0].source
    shown = BeautifulSoup(MarkdownIt().render(first), "html.parser")
    assert re.search(r"Version \d+\.\d+\.\d+ · Ada \*Eins\* · Lizenz: CC BY 4.0", shown.text)
    assert [link["href"] for link in shown("a")] == [
        "https://example.org/k/book/probe.html",
        "https://example.org/k/notebooks/notebooks.zip",
    ]
    assert re.findall("pip install[^`]*", first) == ["pip install -r requirements.txt"]
    assert "jupyter lab" in first and "probe-loesungen.ipynb" in first


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_a_notebook_has_the_code_in_use_and_room_for_answers_but_no_claims(sample):
    notebook = read(sample / "_build/html", "probe")
    assert [(cell.source, "jupyter" in cell.metadata) for cell in code(notebook)] == [
        (f"{UNSEEN}\nprice = 7", True),
        ("miss_cost = 10\nassert miss_cost > 0", False),
        ("print(miss_cost * price)", True),
        ("# Platz für Ihre Rechnung\n", False),
    ]
    assert [output.text for output in outputs(notebook)] == ["70\n"]
    assert "Ihre Antwort" in prose(notebook)
    assert not re.search("Ausprobieren|So geht es", prose(notebook))


def test_solutions_have_a_notebook_of_their_own(sample):
    solved = read(sample / "_build/html", "probe-loesungen")
    assert "**Lösung**\n\nSo geht es:" in prose(solved) and "Ihre Antwort" not in prose(solved)
    assert (code(solved)[-1].source, outputs(solved)[-1].text) == ("print(2 * price)", "14\n")


def test_a_clean_build_gives_the_same_bytes(sample):
    before = site(sample)
    shutil.rmtree(sample / "_build")
    assert "notebooks/notebooks.zip" in before and site(built(sample)) == before


@pytest.mark.parametrize("page", PAGES)
def test_the_page_offers_a_clean_notebook(html, page):
    web = web_page(html, page)
    first, *_, last = [link["href"] for link in web.select(".notebook-link a[download]")]
    assert (first, last) == (f"../notebooks/{page}.ipynb", "../notebooks/notebooks.zip")
    notebook = read(html, page)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert not RAW_MYST.search(prose(notebook))
    shown = BeautifulSoup(MarkdownIt().render(prose(notebook)), "html.parser")
    assert all(link["href"].startswith("http") for link in shown("a"))

    for solution in web.select(".solution"):
        solution.extract()
    numbers = [number.text.strip() for number in web.select("figcaption .caption-number")]
    assert re.findall(r"^[> ]*(Abb\.\s[\d.]+):\s", prose(notebook), re.M) == numbers
    assert pictures(notebook) >= len(numbers)


def pictures(notebook):
    return results(notebook)[2] + prose(notebook).count("<img ")


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_shown_cells_need_no_removed_one_and_hold_no_claim(html, page):
    """That they then run, and give what the page shows, is tested below."""
    for cell in code(read(html, page)):
        assert not cell.source.startswith(UNSEEN), cell.source
        for node in ast.walk(ast.parse(cell.source)):
            if isinstance(node, ast.Assert):
                assert node.msg is None and "jupyter" not in cell.metadata


def test_the_exercise_notebook_has_room_for_each_answer_and_no_solution(html):
    web, notebook = web_page(html, "aufgaben"), read(html, "aufgaben")
    assert prose(notebook).count("Ihre Antwort:") == len(web.select(".exercise")) >= 16
    solutions = [p.text for p in web.select(".solution p") if not p.find() and len(p.text) > 80]
    texts = [" ".join(text.split()) for text in solutions]
    assert sum(text in prose(read(html, "aufgaben-loesungen")) for text in texts) > 10
    assert [text for text in texts if text in prose(notebook)] == []
    solving = {block.text.strip() for block in web.select(".solution .cell_input pre")}
    assert solving and not solving & {cell.source for cell in code(notebook)}


@pytest.fixture(scope="module")
def home(html, tmp_path_factory):
    """The bundle, unpacked. `.ci/student` also installs it."""
    with ZipFile(html / "notebooks/notebooks.zip") as bundle:
        bundle.extractall(folder := tmp_path_factory.mktemp("home"))
    return folder


def test_the_bundle_holds_the_notebooks_and_asks_for_no_sphinx(html, home):
    assert {file.name: file.read_bytes() for file in home.glob("*.ipynb")} == {
        f"{name}.ipynb": (html / "notebooks" / f"{name}.ipynb").read_bytes() for name in NOTEBOOKS
    }
    requirements = (home / "requirements.txt").read_text("utf-8")
    assert "./paket" in requirements.splitlines() and "evalxai" not in requirements
    asked = requirements + (home / "paket/pyproject.toml").read_text("utf-8")
    assert "jupyterlab" in asked and not re.search("sphinx|myst|jupyter-book", asked)
    assert not (home / "paket/src/evalxai/tasks").exists()


def test_a_stock_jupyter_book_takes_the_notebooks_as_pages(html, home, tmp_path):
    """By the recipe in docs/publishing.md."""
    recipe = (ROOT / "docs/publishing.md").read_text("utf-8").partition("## In a larger book")[2]
    toc, config = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", recipe, re.S))
    toc["chapters"][-1]["sections"] = [{"file": f"kapitel/{n}"} for n in NOTEBOOKS if n != "index"]
    shutil.copytree(home, tmp_path / "kapitel")
    (tmp_path / "intro.md").write_text("# Das ganze Werk", "utf-8")
    (tmp_path / "_toc.yml").write_text(yaml.safe_dump(toc))
    (tmp_path / "_config.yml").write_text(yaml.safe_dump(config))
    built(tmp_path, "--warningiserror", "--keep-going")
    for name in NOTEBOOKS:
        text = (tmp_path / f"_build/html/kapitel/{name}.html").read_text("utf-8")
        page, notebook = BeautifulSoup(text, "html.parser").article, read(html, name)
        assert len(page("img")) == pictures(notebook), name
        for printed in page.select(".output.stream"):  # such as a tree, drawn with "|---"
            printed.extract()
        assert not re.search(r"\| ?:?--|\{eval\}|\$\$", page.text), name
        numbers = set(re.findall(r"\d+,\d+", prose(notebook)))
        assert numbers <= set(re.findall(r"\d+,\d+", text)), name


def run(notebook, package, folder):
    # Without folders to search, "python3" is this interpreter, whatever JUPYTER_PATH holds.
    kernels = KernelSpecManager(kernel_dirs=[])
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=kernels)
    settings = {"PYTHONPATH": str(package), "IPYTHONDIR": str(folder), "OMP_NUM_THREADS": "1"}
    settings["PYTHONWARNINGS"] = "ignore:IProgress not found"  # the bundle installs ipywidgets
    client = NotebookClient(notebook, km=manager, startup_timeout=600)
    return client.execute(cwd=folder, env=os.environ | settings, cleanup_kc=True)


@pytest.fixture(scope="module")
def runs(home, html, tmp_path_factory):
    """Each notebook in a kernel of its own and an empty folder, several at a time."""
    with ThreadPoolExecutor(min(os.cpu_count(), 4)) as pool:
        return {
            page: pool.submit(
                run, read(html, page), home / "paket/src", tmp_path_factory.mktemp(page)
            )
            for page in NOTEBOOKS
        }


def results(notebook):
    """What was printed, the tables, and how many figures there are."""
    data = [output.get("data", {}) for output in outputs(notebook)]
    return (
        "".join(output.text for output in outputs(notebook) if output.get("name") == "stdout"),
        [item["text/markdown"] for item in data if "text/markdown" in item],
        sum("image/png" in item for item in data),
    )


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_the_notebook_runs_and_gives_what_it_showed(html, runs, page):
    executed = runs[page].result()
    assert not [output for output in outputs(executed) if "Warning" in output.get("text", "")]
    for cell in code(executed):
        if "remove-output" in cell.metadata.get("tags", []):
            cell.outputs = []
    assert results(executed) == results(read(html, page))
    formats = {kind for output in outputs(executed) for kind in output.get("data", {})}
    assert formats <= set(get_mime_priority("html", [])) | {"application/pdf"}  # or MyST-NB warns
