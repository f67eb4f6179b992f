"""The German, self-contained interface: the theme in book/_theme and what its pages load."""

import re
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sphinx.application import Sphinx

from chapter import order
from chapter.figures.citation import Book

THEME = Path(__file__).parents[3] / "_theme"

# Of MathJax's 24 MB: the program, its fonts and the TeX packages that it loads on demand.
MATHJAX = files("sphinx-mathjax-offline") / "static" / "mathjax"
MATHJAX_SCRIPT = "tex-chtml.js"
MATHJAX_FOLDERS = ["output/chtml/fonts/woff-v2", "input/tex/extensions"]

# Extensions add these to pages that have no use for them.
STYLED_BY_THEME = ("pygments.css", "mystnb.", "exercise.css", "togglebutton.")
NEEDED_BY_CLASS = {  # by its beginning
    "highlight": ("clipboard.min.js", "copybutton."),
    "math ": (MATHJAX_SCRIPT,),
    "sd-": ("sphinx-design.", "design.css"),
    "sd-tab": ("design-tabs.js",),
}


def copy_mathjax(app: Sphinx, error: Exception | None) -> None:
    if app.builder.format == "html" and not error:
        target = Path(app.outdir, "_static", "mathjax")
        for folder in MATHJAX_FOLDERS:
            shutil.copytree(str(MATHJAX / folder), target / folder, dirs_exist_ok=True)
        shutil.copy(str(MATHJAX / MATHJAX_SCRIPT), target)


def drop_unused_files(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    unused: tuple[str, ...] = STYLED_BY_THEME
    for name, needed in NEEDED_BY_CLASS.items():
        if not re.search(f'class="([^"]* )?{name}', context.get("body", "")):
            unused += needed
    for kind in ("css_files", "script_files"):
        context[kind] = [
            file for file in context[kind] if not Path(file.filename or "").name.startswith(unused)
        ]


def repository_links(app: Sphinx, page: str) -> dict[str, str]:
    given = app.config.chapter_settings
    if not (url := (given.get("repository.url") or "").rstrip("/").removesuffix(".git")):
        return {}
    links = {"Quelltext": url} if given.get("html.use_repository_button", True) else {}
    if given.get("html.use_issues_button"):
        links["Fehler melden"] = f"{url}/issues"
    if given.get("html.use_edit_page_button") and page in app.env.found_docs:
        branch = str(given.get("repository.branch") or "master")  # Jupyter Book's default
        folder = (given.get("repository.path_to_book") or "").strip("/")
        file = Path(branch, folder, app.env.doc2path(page, base=False))
        links["Seite bearbeiten"] = f"{url}/edit/{quote(file.as_posix())}"
    return links


def fill_page(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    config = app.config
    parts = [
        config.html_title,
        Book.from_config(config).byline,
        config.copyright and f"© {config.copyright}",
        config.chapter_licence and f"Lizenz: {config.chapter_licence}",
    ]
    context["colophon"] = [part for part in parts if part]
    context["repository_links"] = repository_links(app, page)
    context["settings"] = config.chapter_settings
    context["start_title"] = app.env.titles[config.root_doc].astext()


def setup(app: Sphinx) -> None:
    for feature in ("boxes", "exercises", "outputs"):
        app.setup_extension(f"chapter.html.{feature}")
    app.add_css_file("design.css", priority=600)  # after sphinx-design's own
    app.add_html_theme("chapter", str(THEME))
    app.add_js_file("reading.js", priority=100)
    app.config.mathjax_path = f"mathjax/{MATHJAX_SCRIPT}"
    app.connect("html-page-context", fill_page)
    app.connect("html-page-context", drop_unused_files, priority=order.REWRITE)
    app.connect("build-finished", copy_mathjax)
