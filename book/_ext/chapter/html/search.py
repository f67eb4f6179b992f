"""What the search finds: a glossary entry by each of its names, and no folded code."""

import re

from docutils import nodes
from myst_nb.sphinx_ import HideCodeCellNode
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.search.de import SearchGerman
from sphinx.writers.html5 import HTML5Translator

from chapter import order

ENGLISH_PREFIX = "Englisch "  # a definition opens with "Englisch *name, other name*."
STEM = "^(.{3,}?)(?:e[mr]|[ens])*$"  # drops the endings of declension


class German(SearchGerman):
    """Index and query must be stemmed alike, but Sphinx's script is older than its library."""

    js_stemmer_rawcode = ""
    js_stemmer_code = (
        f'var Stemmer = function () {{ this.stemWord = (w) => w.replace(/{STEM}/, "$1"); }};'
    )

    def stem(self, word: str) -> str:
        return re.sub(STEM, r"\1", word.lower())


class Unsearched(nodes.comment):
    """Its content is written, but not indexed: the index skips comments."""


class Unwritten(nodes.Element):
    """Its content is indexed, but not written."""


def write(self: HTML5Translator, node: nodes.Element) -> None:
    pass


def skip(self: HTML5Translator, node: nodes.Element) -> None:
    raise nodes.SkipNode


def english_names(definition: nodes.Element) -> list[str]:
    names = definition.next_node(nodes.emphasis)
    if names is None or not definition.astext().startswith(ENGLISH_PREFIX):
        return []
    return [" ".join(name.split()) for name in names.astext().split(",")]


def index_names(entry: nodes.definition_list_item) -> None:
    """As titles, the names are listed in the results and lead straight to the entry."""
    for term in list(entry.findall(nodes.term)):
        for name in [term.astext(), *english_names(next(entry.findall(nodes.definition)))]:
            term += Unwritten("", nodes.title("", name), ids=term["ids"])
    for index in list(entry.findall(addnodes.index)):  # would be listed again, without a name
        index.parent.remove(index)


def prepare(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "html":
        return
    for fold in list(doctree.findall(HideCodeCellNode)):
        fold[:] = [Unsearched("", "", *fold.children)]
    for glossary in doctree.findall(addnodes.glossary):
        for entry in list(glossary.findall(nodes.definition_list_item)):
            index_names(entry)


def setup(app: Sphinx) -> None:
    app.add_search_language(German)
    app.add_node(Unsearched, html=(write, write))
    app.add_node(Unwritten, html=(skip, None))
    app.connect("doctree-resolved", prepare, priority=order.FOLD)
