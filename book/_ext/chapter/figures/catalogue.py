"""Gather every figure of a build: files from its cell, words from its page, number from Sphinx.

Every build reads and writes all pages, so this lives in memory and nothing of it is pickled.
"""

import re
from base64 import b64decode
from dataclasses import dataclass
from pathlib import Path

import yaml
from docutils import nodes
from nbformat import NotebookNode
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging

from chapter.figures.captions import as_tex, as_text, title_of
from chapter.figures.citation import Book, Figure

logger = logging.getLogger(__name__)

CREDITS = "book/datennachweise.yml"
LABEL = re.compile(r"abb(-[a-z0-9]+)+")  # fit for a file name, an anchor and a BibTeX key
SVG, PDF = "image/svg+xml", "application/pdf"


@dataclass
class Entry:
    """A figure as far as it is known before the pages are written."""

    label: str
    docname: str
    files: dict[str, bytes]
    credit: str
    title: str = ""
    position: tuple[int, ...] = ()
    number: str = ""


def files_of(bundle: dict[str, str]) -> dict[str, bytes]:
    files = {
        "svg": bundle[SVG].encode(),
        "pdf": b64decode(bundle[PDF]),
        "png": b64decode(bundle["image/png"]),
    }
    return files | ({"csv": bundle["text/csv"].encode()} if "text/csv" in bundle else {})


class Catalogue:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.figures: dict[str, Figure] = {}

    def start(self, app: Sphinx) -> None:
        self.book = Book.from_config(app.config)
        self.credits = yaml.safe_load(Path(app.srcdir, CREDITS).read_text("utf-8"))

    def take_files(self, app: Sphinx, docname: str, notebook: NotebookNode) -> None:
        """Keep each figure's files, and leave MyST-NB only the one that the builder shows."""
        shown = PDF if app.builder.format == "latex" else SVG
        for cell, line in zip(notebook.cells, notebook.metadata.source_map, strict=True):
            label = str(cell.metadata.get("mystnb", {}).get("figure", {}).get("name"))
            for output in cell.get("outputs", []):
                if {SVG, PDF, "image/png"} <= set(output.get("data", {})):
                    files = files_of(output.data)
                    credit = self.credit(cell.metadata, "csv" in files, (docname, line))
                    self.entries[label] = Entry(label, docname, files, credit)
                    output.data = {shown: output.data[shown]}

    def credit(self, metadata: NotebookNode, has_data: bool, location: tuple[str, int]) -> str:
        if "credit" not in metadata:
            return self.credits["default"] if has_data else ""
        named, name = self.credits["named"], str(metadata.credit)
        if name not in named:
            message = f"Den Datennachweis „{name}“ gibt es nicht. {CREDITS} kennt: "
            logger.warning(message + ", ".join(named) + ".", location=location)
        return named.get(name, "")

    def read_titles(self, app: Sphinx, doctree: nodes.document) -> None:
        for node in doctree.findall(nodes.figure):
            caption = node.next_node(nodes.caption)
            if not node["names"] or caption is None or not caption.astext():
                continue  # checks.py reports these
            label, title = node["names"][0], title_of(caption)
            references = (ref for part in title for ref in part.findall(addnodes.pending_xref))
            if not LABEL.fullmatch(label):
                problem = "Das Label beginnt mit abb- und besteht aus a–z, 0–9 und Bindestrichen."
            elif label not in self.entries:
                problem = "Zitierbar ist nur ein Chart, das eine Zelle unter diesem Label zeigt."
            elif any(reference["reftype"] != "term" for reference in references):
                problem = "Der fette Titel, sonst der erste Satz, darf keinen Verweis enthalten."
            else:
                self.entries[label].title = as_text(title).strip().rstrip(".:")
                continue
            logger.warning(f"Abbildung {label}: {problem}", location=node)

    def number(self, app: Sphinx, *_: object) -> None:
        """Drop what no page shows, and put the rest in the book's order."""
        for entry in self.entries.values():
            numbers = app.env.toc_fignumbers.get(entry.docname, {}).get("figure", {})
            entry.position = numbers.get(entry.label, ())
            entry.number = app.config.numfig_format["figure"] % ".".join(map(str, entry.position))
        ordered = sorted(self.entries.values(), key=lambda entry: entry.position)
        self.entries = {entry.label: entry for entry in ordered if entry.title and entry.position}

    def complete(self, app: Sphinx, entry: Entry, node: nodes.figure) -> Figure:
        """Add the caption, now that its references are resolved."""
        caption = next(node.findall(nodes.caption))
        self.figures[entry.label] = Figure(
            book=self.book,
            label=entry.label,
            number=entry.number,
            link=f"{app.builder.get_target_uri(entry.docname)}#{entry.label}",
            title=entry.title,
            title_tex=as_tex(title_of(caption)).strip().rstrip(".:"),
            caption=as_text(caption.children),
            caption_tex=as_tex(caption.children),
            alt=next(node.findall(nodes.image)).get("alt", ""),
            credit=entry.credit,
            files=entry.files,
        )
        return self.figures[entry.label]
