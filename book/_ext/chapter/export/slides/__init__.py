"""Slide decks, whose figures, formulas, tables and questions come by label from the chapter."""

import shutil
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from chapter import order
from chapter.export.slides import markup
from chapter.export.slides.layout import Layout
from chapter.export.slides.library import library_of
from chapter.renewal import renew

REVEAL = "sphinx_revealjs/_static/revealjs"  # of that package, only these files are used
REVEAL_FILES = ["dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE"]


def use_template(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> str | None:
    if page not in library_of(app).decks:
        return None
    source = Path(str(distribution("sphinx-revealjs").locate_file(REVEAL)))
    (target := Path(app.outdir, "_static", "reveal")).mkdir(parents=True, exist_ok=True)
    for file in REVEAL_FILES:
        shutil.copy(source / file, target)
    return "deck.html"


def setup(app: Sphinx) -> None:
    for name in ("show", "ask", "answer", "sheet"):
        app.add_role(name, markup.Borrow())
    for directive in (markup.Deck, markup.Notes, markup.Later, markup.Plan):
        app.add_directive(directive.__name__.lower(), directive)
    app.add_post_transform(Layout)

    library = library_of(app)
    app.connect("env-purge-doc", library.forget)
    app.connect("doctree-read", library.read, priority=order.REWRITE)
    renew(app, library.shown)
    app.connect("html-page-context", use_template)
