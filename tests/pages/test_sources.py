"""The chapter's pages as their author meets them."""

import ast

import jupytext
import pytest
from myst_parser.config.main import MdParserConfig

from chapter.run.sentences import line_of_sentence
from chapter.run.sources import read_notebook
from projects import ROOT

PAGES = [
    page for page in sorted(ROOT.glob("book/*.md")) if "{code-cell}" in page.read_text("utf-8")
]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def as_built(page):
    return read_notebook(page, page.read_text("utf-8"), MdParserConfig())


@every_page
def test_jupytext_opens_the_cells_that_the_build_runs(page):
    opened, built = jupytext.read(page), as_built(page)
    assert opened.metadata.kernelspec.name == "python3"
    saved = read_notebook(page, jupytext.writes(opened, "myst"), MdParserConfig())
    for notebook in (opened, saved):
        cells = [(cell.source, cell.metadata) for cell in code_cells(notebook)]
        assert cells == [(cell.source, cell.metadata) for cell in code_cells(built)]


@every_page
def test_every_claim_names_a_sentence_of_its_page(page):
    """Only a check that the reader sees may go without words."""
    notebook, text, lost = as_built(page), page.read_text("utf-8"), []
    for cell in code_cells(notebook):
        is_seen = not {"remove-cell", "explorable"} & {*cell.metadata.get("tags", [])}
        for node in ast.walk(ast.parse(cell.source)):
            if isinstance(node, ast.Assert) and (node.msg or not is_seen):
                words = getattr(node.msg, "value", "")
                if not line_of_sentence(words, notebook, text, 0):
                    lost.append(words or ast.unparse(node))
    assert lost == []
