"""Put the PDFs on the site and link them, as long as they say what the pages say.

The LaTeX build leaves a hash of its input beside them, which an HTML build compares with its own.
"""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from chapter import order
from chapter.export.documents import Document, documents, is_for_lecturers

FOLDER = "pdf"
STAMP = "input.sha256"
DATED = ("image/svg+xml", "application/pdf")  # differ from run to run, unlike the PNG beside them


class pdfs(nodes.General, nodes.Element):
    """Where the links go."""


class Pdfs(SphinxDirective):
    """Links the PDFs named, such as `kapitel`, or else all. Without them it shows nothing."""

    optional_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        return [pdfs(stems="".join(self.arguments).split())]


def shown_by(output: NotebookNode) -> Any:
    data = output.get("data", {})
    return output.get("text") or {
        k: data[k] for k in data if k not in DATED or "image/png" not in data
    }


class Offer:
    def __init__(self) -> None:
        self.pages: dict[str, str] = {}
        self.current: list[Document] = []

    def note_page(self, app: Sphinx, docname: str, notebook: NotebookNode) -> None:
        if not app.config.chapter_draft:
            cells = [
                (cell.source, cell.metadata, [*map(shown_by, cell.get("outputs", []))])
                for cell in notebook.cells
            ]
            self.pages[docname] = hashlib.sha256(json.dumps(cells).encode()).hexdigest()

    def stamp(self, app: Sphinx) -> str:
        pages = sorted(name for name in self.pages if not is_for_lecturers(app.env, name))
        extension = Path(__file__).parents[1]
        files = [
            *sorted(Path(app.srcdir).glob("_*.yml")),
            *sorted([*extension.rglob("*.py"), *extension.rglob("*.sty")]),
            *(app.srcdir / file for file in app.config.bibtex_bibfiles),
            *(app.srcdir / file for name in pages for file in sorted(app.env.dependencies[name])),
        ]
        content = (app.config.version, documents(app), [self.pages[name] for name in pages])
        digest = hashlib.sha256(repr(content).encode())
        for file in files:
            if file.is_file() and Path(app.doctreedir).parent not in file.resolve().parents:
                digest.update(file.read_bytes())
        return digest.hexdigest()

    def collect(self, app: Sphinx, *_: object) -> None:
        latex = Path(app.doctreedir).with_name("latex")
        if app.builder.format == "latex":
            Path(app.outdir, STAMP).write_text(self.stamp(app))
        elif app.builder.format == "html" and not app.config.chapter_draft:
            if (latex / STAMP).exists() and (latex / STAMP).read_text() == self.stamp(app):
                self.current = [d for d in documents(app) if (latex / f"{d.stem}.pdf").exists()]
            for document in self.current:
                Path(app.outdir, FOLDER).mkdir(exist_ok=True)
                shutil.copy(latex / f"{document.stem}.pdf", Path(app.outdir, FOLDER))

    def link(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        for node in list(doctree.findall(pdfs)):
            words: list[nodes.Node] = []
            for document in self.current:
                if document.stem in node["stems"] or not node["stems"]:
                    file = f"{FOLDER}/{document.stem}.pdf"
                    address = relative_uri(app.builder.get_target_uri(docname), file)
                    link = nodes.reference("", document.name, refuri=address, internal=True)
                    words += [nodes.Text(" · " if words else "Als PDF: "), link]
            node.parent.replace(node, [nodes.paragraph("", "", *words)] if words else [])


def setup(app: Sphinx) -> None:
    offer = Offer()
    app.add_directive("pdfs", Pdfs)
    app.connect("page-executed", offer.note_page, priority=order.CHECK)
    app.connect("env-check-consistency", offer.collect)
    app.connect("doctree-resolved", offer.link, priority=order.CHECK)
