"""Each page with code as a notebook to download."""

import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from docutils import nodes
from nbformat import NotebookNode, v4
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from chapter import order
from chapter.export.markdown import Block, Code, Page, escape, joined

FOLDER = "notebooks"
FORMATS = ("image/png", "text/markdown", "text/plain")  # shown even in an untrusted notebook
FOLDED = {"hide-input", "hide-cell", "remove-input", "remove-cell"}
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
PREFACE = (
    "*Ein Notebook zum Kapitel „{title}“. Es läuft von oben nach unten, wo das Paket `{package}` "
    "installiert ist. Eingeklappte Zellen öffnen sich per Klick. Die Zahlen im Text stammen aus "
    "dem Buch und bleiben stehen, wenn Sie den Code ändern.*"
)
UNSEEN = "# Nebenrechnung: liefert Zahlen für den Text und prüft seine Aussagen"


def plain_output(output: NotebookNode) -> NotebookNode:
    if "data" not in output:
        return output
    data = {kind: output.data[kind] for kind in FORMATS if kind in output.data}
    if "text/markdown" in data:
        data.pop("text/plain", None)  # a repr, which may hold a memory address
    metadata = {kind: value for kind, value in output.metadata.items() if kind in data}
    return nbformat.from_dict({**output, "data": data, "metadata": metadata})


def plain_cell(cell: NotebookNode) -> NotebookNode:
    """A copy without the book's metadata, and with the outputs that every viewer shows."""
    tags = set(cell.metadata.get("tags", []))
    outputs = [] if tags & {"remove-cell", "remove-output"} else cell.outputs
    return NotebookNode(
        cell_type="code",
        source=cell.source,
        execution_count=None,
        outputs=[plain_output(output) for output in outputs],
        metadata=NotebookNode(jupyter={"source_hidden": True}) if tags & FOLDED else NotebookNode(),
    )


def interleave(blocks: list[Block], code: dict[int, NotebookNode]) -> Iterator[NotebookNode]:
    """Cells that the page does not show become one, just before the next that it does show."""
    for block in joined(blocks):
        if isinstance(block, str):
            for text in re.split(r"\n\n(?=##+ )", block):  # Jupyter folds sections by cell
                yield NotebookNode(cell_type="markdown", source=text, metadata=NotebookNode())
            continue
        if unseen := [code.pop(index) for index in list(code) if index < block.index]:
            unseen[0].source = "\n\n".join([UNSEEN, *(cell.source for cell in unseen)])
            yield unseen[0]
        if cell := code.pop(block.index, None):
            if block.folded:
                cell.metadata.jupyter = {"source_hidden": True, "outputs_hidden": True}
                cell.metadata.collapsed = True
            yield cell


def literature(doctree: nodes.document) -> list[str]:
    """A citation carries its bibliography entry as its tooltip."""
    links = doctree.findall(nodes.reference)
    cited = [link["reftitle"] for link in links if "bibtex-citation" in link.parent["classes"]]
    entries = [f"- {escape(entry)}" for entry in dict.fromkeys(cited)]
    return ["## Literatur", *entries] if entries else []


class Notebooks:
    """Keeps each page's code cells from when it is read until its references are resolved."""

    def __init__(self) -> None:
        self.code: dict[str, dict[int, NotebookNode]] = {}

    def keep(self, app: Sphinx, docname: str, notebook: NotebookNode) -> None:
        self.code[docname] = {
            index: plain_cell(cell)
            for index, cell in enumerate(notebook.cells)
            if cell.cell_type == "code" and "explorable" not in cell.metadata.get("tags", [])
        }

    def write(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        if app.builder.format != "html" or not (code := self.code.pop(docname, None)):
            return
        title, *body = Page(app.env, docname).blocks(doctree.children)
        config = app.config
        preface = PREFACE.format(title=escape(config.html_title), package=config.chapter_package)
        blocks = [title, preface, *body, Code(max(code) + 1), *literature(doctree)]
        cells = list(interleave(blocks, code))
        for position, cell in enumerate(cells):
            cell.id = f"cell-{position}"
        notebook = NotebookNode(nbformat=4, nbformat_minor=5, metadata=METADATA, cells=cells)
        target = f"{FOLDER}/{Path(docname).name}.ipynb"
        Path(app.outdir, FOLDER).mkdir(exist_ok=True)
        Path(app.outdir, target).write_bytes(v4.writes(nbformat.from_dict(notebook)).encode())
        add_link(doctree, relative_uri(app.builder.get_target_uri(docname), target))


def add_link(doctree: nodes.document, uri: str) -> None:
    link = addnodes.download_reference("", "Als Notebook herunterladen", refuri=uri)
    line = nodes.paragraph("", "", link, classes=["notebook-link"])
    next(doctree.findall(nodes.section)).insert(1, line)


def setup(app: Sphinx) -> None:
    notebooks = Notebooks()
    app.connect("page-executed", notebooks.keep, priority=order.READ)
    app.connect("doctree-resolved", notebooks.write, priority=order.READ)
