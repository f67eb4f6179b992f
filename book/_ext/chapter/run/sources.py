"""Which files are pages, and a page as a notebook."""

import sys
from importlib.machinery import PathFinder
from pathlib import Path

import nbformat
from myst_nb.core.read import read_myst_markdown_notebook
from myst_parser.config.main import MdParserConfig
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config

from chapter import order
from chapter.checks import BookError

SUFFIXES = (".md", ".ipynb")
LINES_PER_CELL = 10_000  # how MyST-NB counts the lines of an .ipynb


def read_notebook(path: Path, text: str, config: MdParserConfig) -> NotebookNode:
    if path.suffix == ".ipynb":
        notebook = nbformat.reads(text, 4)
        notebook.nbformat_minor = max(notebook.nbformat_minor, 5)  # from which on cells have ids
        lines = [LINES_PER_CELL * (index + 1) for index in range(len(notebook.cells))]
        notebook.metadata.source_map = lines
    else:
        notebook = read_myst_markdown_notebook(text, config, add_source_map=True, path=path)
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise ValueError(f"Das Buch führt nur Python aus, nicht {language}.")
    for position, cell in enumerate(notebook.cells):
        cell.id = f"cell-{position}"  # random otherwise
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    return notebook


def folder_of(package: str, app: Sphinx) -> Path:
    """Where the pages will find a package; it is not imported."""
    spec = PathFinder.find_spec(package, [str(Path(app.srcdir, "src")), *sys.path])
    if spec is None or spec.origin is None:
        raise BookError(f"Das Paket {package} ist nicht installiert.")
    return Path(spec.origin).parent


def configure(app: Sphinx, config: Config) -> None:
    """MyST-NB gets every page as a finished notebook."""
    config.nb_custom_formats = {".md": ["nbformat.reads", {"as_version": 4}]}


def only_listed_pages(app: Sphinx, config: Config) -> None:
    """sphinx-external-toc's own search finds nothing to leave out below a folder like `a [1]`."""
    if hasattr(config, "external_site_map") and config.external_toc_exclude_missing:
        names = [*config.external_site_map, *config.external_site_map.globs()]
        endings = ["", *config.source_suffix]
        config.include_patterns = [name + ending for name in names for ending in endings]


def setup(app: Sphinx) -> None:
    app.connect("config-inited", configure, priority=order.CHECK)
    app.connect("config-inited", only_listed_pages, priority=order.FOLD)
