"""Fail the build on any warning or an incomplete figure."""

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


def setup(app: Sphinx) -> None:
    app.keep_going = True  # as with -W --keep-going: show all warnings, then exit with 1
    app.connect("page-executed", check_cells, priority=order.CHECK)
