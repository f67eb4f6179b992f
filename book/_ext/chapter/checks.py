"""Fail the build on any warning or an incomplete figure."""

from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util import logging

from chapter import order

logger = logging.getLogger(__name__)

CITABLE = "abb-"  # begins the label of a figure that must be complete; other pictures need nothing


class BookError(SystemExit):
    """Ends the build with its message. Jupyter Book would bury an exception under a traceback."""


def check_cells(app: Sphinx, docname: str, notebook: NotebookNode) -> None:
    """A cell that is labelled as a figure shows one picture, whatever drew it."""
    for cell, line in zip(notebook.cells, notebook.metadata.source_map, strict=True):
        label = cell.metadata.get("mystnb", {}).get("figure", {}).get("name", "")
        shown = [output.get("data", {}) for output in cell.get("outputs", [])]
        pictures = [any(kind.startswith("image/") for kind in data) for data in shown if data]
        if label.startswith(CITABLE) and pictures != [True]:
            message = "Abbildung ohne Bild: Die Zelle muss genau ein Bild zeigen."
            logger.warning(message, location=(docname, line))


def check_figures(app: Sphinx, doctree: nodes.document) -> None:
    for figure in doctree.findall(nodes.figure):
        if not any(name.startswith(CITABLE) for name in figure["names"]):
            continue
        caption = figure.next_node(nodes.caption)
        images = figure.findall(nodes.image)
        parts = {
            "Bildunterschrift": caption is not None and caption.astext().strip(),
            "Alternativtext": all(image.get("alt", "").strip() for image in images),
        }
        for part in (part for part, present in parts.items() if not present):
            logger.warning(f"Abbildung ohne {part}.", location=figure)


def setup(app: Sphinx) -> None:
    app.keep_going = True  # as with -W --keep-going: show all warnings, then exit with 1
    app.connect("page-executed", check_cells, priority=order.CHECK)
    app.connect("doctree-read", check_figures, priority=order.CHECK)
