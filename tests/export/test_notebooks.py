"""The notebooks that readers download: how they read, and that they run."""

import os
import re
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from bs4 import BeautifulSoup
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from markdown_it import MarkdownIt
from nbclient import NotebookClient

from projects import ROOT, build, built, small_project

PAGES = sorted(p.stem for p in ROOT.glob("book/*.md") if "{code-cell}" in p.read_text("utf-8"))
RAW_MYST = re.compile(r"\{[\w:-]+\}`|^[> ]*(:::|```\{|\([\w-]+\)=$|:[\w-]+: )|\$\$ *\(", re.M)

SAMPLE = r"""(sec-probe)=
# Probe

```{code-cell}
:tags: [remove-cell]
price = 7
print("unseen")
```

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
    assert re.search(r"<details>.*Lösung.*So geht es:.*</details>", shown, re.S)


def test_hidden_cells_and_solutions_are_folded_and_explorables_left_out(sample):
    notebook = read(sample / "_build/html", "probe")
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [(cell.source.splitlines()[-1], cell.metadata.jupyter) for cell in code] == [
        ('print("unseen")', {"source_hidden": True}),
        ("print(2 * price)", {"source_hidden": True, "outputs_hidden": True}),
        ("assert price == 7", {"source_hidden": True}),
    ]
    assert [output.text for output in outputs(notebook)] == ["14\n"]
    assert "Ausprobieren" not in prose(notebook)


def test_a_rebuild_gives_the_same_bytes_and_leaves_no_old_notebook(sample):
    folder = sample / "_build/html/notebooks"
    before = (folder / "probe.ipynb").read_bytes()
    (folder / "removed-page.ipynb").write_text("{}")
    for result in (sample / "_build/.pages").iterdir():
        result.unlink()
    assert build(sample).returncode == 0
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == {"probe.ipynb": before}


@pytest.mark.parametrize("page", PAGES)
def test_the_page_offers_a_clean_notebook(html, page):
    web = web_page(html, page)
    assert web.select_one("a[download][href$='.ipynb']")["href"] == f"../notebooks/{page}.ipynb"
    notebook = read(html, page)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert not RAW_MYST.search(prose(notebook))
    shown = BeautifulSoup(MarkdownIt().render(prose(notebook)), "html.parser")
    assert all(link["href"].startswith("http") for link in shown("a"))
    formats = {kind for output in outputs(notebook) for kind in output.get("data", {})}
    assert formats <= {"image/png", "text/markdown", "text/plain"}

    captions = [
        following.source.partition(":")[0]
        for cell, following in zip(notebook.cells, notebook.cells[1:], strict=False)
        if any("image/png" in output.get("data", {}) for output in cell.get("outputs", []))
    ]
    numbers = [number.text.strip() for number in web.select("figcaption .caption-number")]
    assert [re.search(r"Abb\.\s[\d.]+", caption)[0] for caption in captions] == numbers


def run(notebook, package, folder):
    # Without folders to search, "python3" is this interpreter, whatever JUPYTER_PATH holds.
    kernels = KernelSpecManager(kernel_dirs=[])
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=kernels)
    settings = {"PYTHONPATH": str(package), "IPYTHONDIR": str(folder), "OMP_NUM_THREADS": "1"}
    client = NotebookClient(notebook, km=manager, startup_timeout=600)
    return client.execute(cwd=folder, env=os.environ | settings, cleanup_kc=True)


@pytest.fixture(scope="module")
def runs(book, html, tmp_path_factory):
    """Each notebook in a kernel of its own and an empty folder, several at a time."""
    with ThreadPoolExecutor(min(os.cpu_count(), 4)) as pool:
        return {
            page: pool.submit(run, read(html, page), book / "src", tmp_path_factory.mktemp(page))
            for page in PAGES
        }


OWN_TABLE = """
from tables import customers
table, target, positive, groups = customers(300), "Kündigung", "ja", None
table["Kündigung"] = table["Kündigung"].map({"ja": "ja", "nein": "<b>*nein* $"})
from sklearn.ensemble import HistGradientBoostingClassifier
model = HistGradientBoostingClassifier(max_iter=20)
"""


def test_one_changed_cell_analyses_another_table(book, html, tmp_path):
    notebook = read(html, "eigene-daten")
    [cell] = [cell for cell in notebook.cells if cell.source.startswith("table = ")]
    cell.source = OWN_TABLE
    executed = run(notebook, f"{book / 'src'}{os.pathsep}{ROOT / 'tests'}", tmp_path)
    printed, texts, figures = results(executed)
    shown = MarkdownIt().render("\n\n".join(texts))
    assert "Fälle: 300" in shown and "besser als der Zufall." in shown
    assert "„&lt;b&gt;*nein* $“" in shown and "kündigt" not in shown
    assert figures == results(read(html, "eigene-daten"))[2]
    assert not re.search("Tumor|artig|Krebs|Warning", printed + shown + prose(executed))


def results(notebook):
    """What was printed, the tables, and how many figures there are."""
    data = [output.get("data", {}) for output in outputs(notebook)]
    return (
        "".join(output.text for output in outputs(notebook) if output.get("name") == "stdout"),
        [item["text/markdown"] for item in data if "text/markdown" in item],
        sum("image/png" in item for item in data),
    )


@pytest.mark.parametrize("page", PAGES)
def test_the_notebook_runs_and_gives_what_it_showed(html, runs, page):
    executed = runs[page].result()
    assert results(executed) == results(read(html, page))
    assert not any("Warning" in output.get("text", "") for output in outputs(executed))
