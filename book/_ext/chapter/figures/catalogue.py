"""Gather every figure with an `abb-` label: its files, its page's words and Sphinx's number.

This lives in memory, by page, and nothing of it is pickled.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from docutils import nodes
from nbformat import NotebookNode
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging

from chapter.checks import CITABLE
from chapter.figures import pictures
from chapter.figures.captions import as_tex, as_text, title_of
from chapter.figures.citation import Book, Figure
from chapter.figures.pictures import Files

logger = logging.getLogger(__name__)

CREDITS = "book/datennachweise.yml"
LABEL = re.compile(r"abb(-[a-z0-9]+)+")  # fit for a file name, an anchor and a BibTeX key


@dataclass
class Drawn:
    """A picture in all the formats in which a cell gave it."""

    files: Files
    credit: str | None = None


@dataclass
class Page:
    drawn: dict[str | bytes, Drawn] = field(default_factory=dict)  # by label, and by `content_of`
    figures: dict[str, Figure] = field(default_factory=dict)


def content_of(file: bytes) -> bytes:
    """MyST-NB changes the line ends of an SVG when it saves it."""
    return b"".join(file.splitlines())


def label_of(node: nodes.figure) -> str:
    return next((name for name in node["names"] if name.startswith(CITABLE)), "")


def faults_of(node: nodes.figure) -> Iterator[str]:
    images, caption = list(node.findall(nodes.image)), node.next_node(nodes.caption)
    if not LABEL.fullmatch(label_of(node)):
        yield "Das Label beginnt mit abb- und besteht aus a–z, 0–9 und Bindestrichen."
    if len(images) != 1:
        yield "Sie muss genau ein Bild zeigen."
    if not all(image.get("alt", "").strip() for image in images):
        yield "Der Alternativtext fehlt."
    if any("?" in image["candidates"] for image in images):
        yield "Zitierbar ist nur ein Bild, das als Datei im Projekt liegt."
    if caption is None or not caption.astext().strip():
        yield "Die Bildunterschrift fehlt."
    elif any(
        reference["reftype"] != "term"
        for part in title_of(caption)
        for reference in part.findall(addnodes.pending_xref)
    ):
        yield "Der fette Titel, sonst der erste Satz, darf keinen Verweis enthalten."


def headings_above(node: nodes.Element) -> list[str]:
    if node.parent is None:
        return []
    own = [node[0].astext()] if isinstance(node, nodes.section) else []
    return [*headings_above(node.parent), *own]


class Catalogue:
    def __init__(self) -> None:
        self.pages: dict[str, Page] = {}
        self.figures: dict[str, Figure] = {}  # by label, in the book's order

    def start(self, app: Sphinx) -> None:
        self.book = Book.from_config(app.config)

    def forget(self, app: Sphinx, env: Any, docname: str) -> None:
        self.pages.pop(docname, None)

    def take_files(self, app: Sphinx, docname: str, notebook: NotebookNode) -> None:
        """Keep each picture's files, and leave MyST-NB only the one that the builder shows."""
        page = self.pages[docname] = Page()
        usable = pictures.FOR_LATEX if app.builder.format == "latex" else pictures.FOR_BROWSER
        for cell in notebook.cells:
            label = str(cell.metadata.get("mystnb", {}).get("figure", {}).get("name"))
            for output in cell.get("outputs", []):
                prefix = output.get("metadata", {}).get("scrapbook", {}).get("mime_prefix", "")
                bundle = {k.removeprefix(prefix): v for k, v in output.get("data", {}).items()}
                if not (files := pictures.from_output(bundle)):
                    continue
                shown = pictures.best(files, (*usable, *files))
                kind = next(kind for kind, suffix in pictures.SUFFIXES.items() if suffix == shown)
                output.data = {prefix + kind: bundle[kind]}
                if "csv" in output.metadata:  # without the mark, Excel misreads the umlauts
                    files["csv"] = BOM_UTF8 + output.metadata.pop("csv").encode()
                drawn = Drawn(files, cell.metadata.get("credit"))
                page.drawn[label] = page.drawn[content_of(files[shown])] = drawn

    def read_figures(self, app: Sphinx, doctree: nodes.document) -> None:
        page = self.pages.setdefault(app.env.docname, Page())
        for node in filter(label_of, doctree.findall(nodes.figure)):
            label = label_of(node)
            try:
                if faults := " ".join(faults_of(node)):
                    raise ValueError(faults)
                page.figures[label] = self.read_figure(app, page, node)
            except (ValueError, OSError) as error:
                logger.warning(f"Abbildung {label}: {error}", location=node)

    def read_figure(self, app: Sphinx, page: Page, node: nodes.figure) -> Figure:
        label, docname = label_of(node), app.env.docname
        image, caption = next(node.findall(nodes.image)), next(node.findall(nodes.caption))
        if not (drawn := page.drawn.get(label)):
            files = pictures.from_disk([app.srcdir / path for path in image["candidates"].values()])
            glued = (page.drawn.get(content_of(file)) for file in files.values())
            drawn = next(filter(None, glued), Drawn(files))
        is_draft_svg = app.config.chapter_draft and "svg" in drawn.files
        named = (name[7:] for name in node["classes"] if name.startswith("credit-"))
        title = title_of(caption)
        return Figure(
            book=self.book,
            label=label,
            docname=docname,
            keywords=" ".join([*headings_above(node), as_text(caption.children), image["alt"]]),
            link=f"{app.builder.get_target_uri(docname)}#{label}",
            title=as_text(title).strip().rstrip(".:"),
            title_tex=as_tex(title).strip().rstrip(".:"),
            alt=image["alt"],
            credit=credit(app, next(named, drawn.credit), "csv" in drawn.files),
            files=drawn.files if is_draft_svg else pictures.with_raster(drawn.files),
        )

    def number(self, app: Sphinx, *_: object) -> list[str]:
        """Drop what has no number, and put the rest in the book's order."""
        places = {}
        for docname, page in self.pages.items():
            numbers = app.env.toc_fignumbers.get(docname, {}).get("figure", {})
            for label in page.figures.keys() & numbers.keys():
                figure = places[numbers[label]] = page.figures[label]
                number = ".".join(map(str, numbers[label]))
                figure.number = app.config.numfig_format["figure"] % number
        self.figures = {figure.label: figure for _, figure in sorted(places.items())}
        return []


def credit(app: Sphinx, name: str | None, has_data: bool) -> str:
    app.env.note_dependency(str(file := Path(app.srcdir, CREDITS)))
    credits = parsed(file.read_text("utf-8"))
    if name is None:
        return str(credits["default"]) if has_data else ""
    if name not in (named := credits["named"]):
        known = ", ".join(named)
        raise ValueError(f"Den Datennachweis „{name}“ gibt es nicht. {CREDITS} kennt: {known}.")
    return str(named[name])


parsed = cache(yaml.safe_load)
