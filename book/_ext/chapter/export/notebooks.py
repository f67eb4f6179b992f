"""Each page with code as a notebook to download. One with solutions gets a second for those."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import nbformat
from docutils import nodes
from nbformat import NotebookNode, v4
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.osutil import relative_uri
from sphinx_exercise.nodes import is_exercise_node, solution_node

from chapter import order
from chapter.export.bundle import write_bundle
from chapter.export.cells import for_students
from chapter.export.markdown import Answer, Block, Code, Page, escape, joined, shows_code
from chapter.export.needs import needed_code
from chapter.figures.citation import Book

FOLDER = "notebooks"
BUNDLE = f"{FOLDER}/notebooks.zip"
SOLVED = "-loesungen"
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")  # the first is enough
TEXTS = ("text/html", "text/latex", "text/markdown", "text/plain")
FOLDED = {"hide-input", "hide-cell"}
REMOVED = {"remove-input", "remove_input", "remove-cell", "remove_cell", "explorable"}
FAILING = {"raises-exception", "skip-execution"}
KEPT_TAGS = FOLDED | FAILING | {"hide-output", "remove-output", "remove-stdout", "remove-stderr"}
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
    "mystnb": {"render_markdown_format": "myst"},  # for tables among the outputs, in another book
}
PREFACE = """\
*{origin}*

**So läuft dieses Notebook bei Ihnen** (mit Python ab 3.11):

1. Laden Sie {bundle} herunter; der Link steht auf der Seite unter der Überschrift. Entpacken Sie \
die Datei und öffnen Sie ein Terminal (Windows: die Eingabeaufforderung) in dem Ordner, der \
`requirements.txt` enthält.
2. Legen Sie einmalig eine Umgebung an: `python3 -m venv .venv` (Windows: `py -m venv .venv`).
3. Aktivieren Sie sie: `source .venv/bin/activate` (Windows: `.venv\\Scripts\\activate`).
4. Installieren Sie einmalig alles Nötige: `pip install -r requirements.txt`. Das Paket \
`{package}` liegt bei; was im Internet so heißt, gehört nicht zu diesem Kapitel.
5. Starten Sie `jupyter lab`, öffnen Sie `{file}` und wählen Sie *Run → Run All Cells*.

Ändern Sie, was Sie möchten. Eingeklappte Zellen öffnen sich per Klick. Die Zahlen im Text stammen \
aus dem Buch und bleiben stehen, wenn Sie den Code ändern."""
UNSEEN = "# Vorbereitung für die nächsten Zellen"


def tags_of(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def plain_outputs(cell: NotebookNode) -> Iterator[dict[str, Any]]:
    """Each output in the formats that viewers show."""
    tags = tags_of(cell)
    for output in [] if tags & {"remove-output", "remove_output"} else cell.outputs:
        if "data" not in output:
            if f"remove-{output.get('name')}" not in tags:
                yield dict(output)
            continue
        kinds = [kind for kind in PICTURES if kind in output.data][:1]
        kinds += [kind for kind in TEXTS if kind in output.data]
        if len(kinds) > 1 and " at 0x" in output.data.get("text/plain", ""):
            kinds.remove("text/plain")  # a memory address would differ in each build
        if kinds:
            yield {
                "output_type": "display_data",
                "data": {kind: output.data[kind] for kind in kinds},
                "metadata": {
                    kind: output.metadata[kind] for kind in kinds if kind in output.metadata
                },
            }


def code_cell(source: str, tags: set[str], outputs: list[Any] | None = None) -> NotebookNode:
    hidden = {
        "source_hidden": bool(tags & FOLDED),
        "outputs_hidden": bool(tags & {"hide-cell", "hide-output"}),
    }
    metadata = {
        "tags": sorted(tags & KEPT_TAGS),
        "jupyter": {key: True for key, is_hidden in hidden.items() if is_hidden},
        "collapsed": hidden["outputs_hidden"],
    }
    return NotebookNode(
        cell_type="code",
        source=source,
        execution_count=None,
        outputs=outputs or [],
        metadata=NotebookNode({key: value for key, value in metadata.items() if value}),
    )


def text_cell(source: str) -> NotebookNode:
    return NotebookNode(cell_type="markdown", source=source, metadata=NotebookNode())


def student_cell(cell: NotebookNode) -> NotebookNode:
    tags = tags_of(cell)
    is_open = not tags & (FOLDED | REMOVED)
    return code_cell(for_students(cell.source, is_open), tags, list(plain_outputs(cell)))


def interleave(blocks: list[Block], code: dict[int, NotebookNode]) -> Iterator[NotebookNode]:
    """What shown cells need of the others becomes one cell, just before the next that is shown."""
    shown = {block.index for block in blocks if isinstance(block, Code)}
    sources = {
        i: cell.source for i, cell in code.items() if i in shown or not tags_of(cell) & FAILING
    }
    needed = needed_code(sources, shown)
    for block in joined(blocks):
        if isinstance(block, str):
            yield from map(text_cell, re.split(r"\n\n(?=##+ )", block))  # Jupyter folds by cell
        elif isinstance(block, Answer):
            yield text_cell("**Ihre Antwort:** *(zum Schreiben doppelt klicken)*")
            yield code_cell("# Platz für Ihre Rechnung\n", set())
        else:
            if unseen := [needed.pop(index) for index in list(needed) if index < block.index]:
                yield code_cell("\n".join([UNSEEN, *unseen]), {"hide-cell"})
            if code[block.index].source:
                yield code[block.index]


def literature(doctree: nodes.document) -> list[str]:
    """A citation carries its bibliography entry as its tooltip."""
    links = doctree.findall(nodes.reference)
    cited = [link["reftitle"] for link in links if "bibtex-citation" in link.parent["classes"]]
    entries = [f"- {escape(entry)}" for entry in dict.fromkeys(cited)]
    return ["## Literatur", *entries] if entries else []


def preface(app: Sphinx, docname: str, file: str) -> str:
    book, uri = Book.from_config(app.config), app.builder.get_target_uri(docname)

    def link(path: str, text: str) -> str:
        return f"[`{text}`](<{book.address}/{path}>)" if book.address else f"`{text}`"

    origin = [
        f"Aus „{escape(book.title)}“, Version {book.version}",
        escape(book.byline),
        book.licence and f"Lizenz: {escape(book.licence)}",
        f"Seite {link(uri, uri)}",
    ]
    return PREFACE.format(
        origin=" · ".join(filter(None, origin)),
        bundle=link(BUNDLE, PurePosixPath(BUNDLE).name),
        package=app.config.chapter_package,
        file=file,
    )


def serialised(cells: list[NotebookNode]) -> bytes:
    cells = [NotebookNode(cell, id=f"cell-{position}") for position, cell in enumerate(cells)]
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": METADATA, "cells": cells}
    return v4.writes(nbformat.from_dict(notebook)).encode()


def downloads(app: Sphinx, doctree: nodes.document, folder: Path) -> dict[str, bytes]:
    """Of the data beside a page, the bundle holds only what the page offers for download anyway."""
    links = [link for link in doctree.findall(addnodes.download_reference) if "filename" in link]
    files = [Path(app.env.relfn2path(link["reftarget"], link["refdoc"])[1]) for link in links]
    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in files
        if file.is_relative_to(folder) and file.suffix != ".ipynb"
    }


def add_links(doctree: nodes.document, links: dict[str, str]) -> None:
    line = nodes.paragraph(classes=["notebook-link"])
    for text, uri in links.items():
        line += [nodes.Text(" · "), addnodes.download_reference("", text, refuri=uri)]
    del line[0]
    next(doctree.findall(nodes.section)).insert(1, line)


@dataclass
class Notebooks:
    """By page: its code cells from when it was read, and its files for the bundle."""

    code: dict[str, dict[int, NotebookNode]] = field(default_factory=dict)
    files: dict[str, dict[str, bytes]] = field(default_factory=dict)

    def forget(self, app: Sphinx, env: BuildEnvironment, docname: str) -> None:
        self.code.pop(docname, None)
        self.files.pop(docname, None)

    def keep(self, app: Sphinx, docname: str, notebook: NotebookNode) -> None:
        if app.builder.format == "html" and not app.config.chapter_draft:
            cells = enumerate(notebook.cells)
            self.code[docname] = {i: student_cell(c) for i, c in cells if c.cell_type == "code"}

    def write(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        to_do = doctree.next_node(lambda node: shows_code(node) or is_exercise_node(node))
        if not (self.code.get(docname) and to_do):
            return
        name = docname.removeprefix("book/").replace("/", "-")
        editions = {"Als Notebook herunterladen": (f"{name}.ipynb", False)}
        if doctree.next_node(solution_node):
            editions["mit Lösungen"] = (f"{name}{SOLVED}.ipynb", True)
        files = self.files[docname] = downloads(app, doctree, self.folder(app, docname))
        Path(app.outdir, FOLDER).mkdir(exist_ok=True)
        for file, is_solved in editions.values():
            title, *body = Page(app.env, docname, is_solved).blocks(doctree.children)
            opening = f"{title}\n\n{preface(app, docname, file)}"
            if len(editions) > 1 and not is_solved:
                opening += f" Die Lösungen stehen in `{name}{SOLVED}.ipynb`."
            cells = interleave([*body, *literature(doctree)], self.code[docname])
            files[file] = serialised([text_cell(opening), *cells])
            Path(app.outdir, FOLDER, file).write_bytes(files[file])
        targets = {text: f"{FOLDER}/{file}" for text, (file, _) in editions.items()}
        targets["alle Notebooks (ZIP)"] = BUNDLE
        page = app.builder.get_target_uri(docname)
        add_links(doctree, {text: relative_uri(page, path) for text, path in targets.items()})

    def folder(self, app: Sphinx, docname: str) -> Path:
        return Path(app.env.doc2path(docname)).parent

    def bundle(self, app: Sphinx, error: Exception | None) -> None:
        if self.files and not error:
            files = {name: data for page in self.files.values() for name, data in page.items()}
            folders = sorted({self.folder(app, docname) for docname in self.files})
            write_bundle(app, Path(app.outdir, BUNDLE), files, folders)


def setup(app: Sphinx) -> None:
    notebooks = Notebooks()
    app.connect("env-purge-doc", notebooks.forget)
    app.connect("page-executed", notebooks.keep, priority=order.READ)
    app.connect("doctree-resolved", notebooks.write, priority=order.READ)
    app.connect("build-finished", notebooks.bundle)
