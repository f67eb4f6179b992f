"""Link each term's first use on a page to the glossary, and give the glossary a row of initials."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from string import ascii_uppercase

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import make_refnode

from chapter import order
from chapter.html.markup import html, is_folded
from chapter.html.written import is_prose

# These also have an everyday or a wider meaning, so they count only where they stand in italics.
AMBIGUOUS = {"Abkürzung", "Effizienz", "Fall", "Rauschen", "Symmetrie", "Varianz", "Verzerrung"}
UNLINKED = (nodes.reference, nodes.literal, nodes.math, nodes.raw, nodes.Invisible)
ENDING = "(?:e[mnrs]?|[ns])?"


def terms(env: BuildEnvironment) -> dict[str, tuple[str, str]]:
    """Each term's page and anchor."""
    objects = env.domaindata["std"]["objects"].items()
    return {name: place for (kind, name), place in objects if kind == "term"}


def inflected(term: str) -> str:
    """A pattern by which "Lokale Erklärung" also matches "lokalen Erklärungen"."""
    *adjectives, noun = term.split()
    stems = [re.escape(re.sub("e[rs]?$", "", word)) for word in adjectives]
    words = [*(f"(?i:{stem})" for stem in stems), re.escape(noun)]
    if noun.endswith(("isch", "bar")) and not adjectives:
        words = [f"(?i:{words[0]})"]
    return r"\s+".join(word if word.isupper() else word + ENDING for word in words)


def join_lines(node: nodes.Element) -> None:
    """MyST ends a text at each line break, which may fall within a term."""
    runs = groupby(node.children, lambda child: isinstance(child, nodes.Text))
    node[:] = [
        part
        for is_text, run in runs
        for part in ([nodes.Text("".join(map(str, run)))] if is_text else run)
    ]


def prose(node: nodes.Element, in_paragraph: bool = False) -> Iterator[nodes.Text]:
    """The running text that is open. In a quiz, a definition would give the answer away."""
    if in_paragraph:
        join_lines(node)
    for child in list(node.children):
        if isinstance(child, nodes.Text):
            if in_paragraph:
                yield child
        elif isinstance(child, nodes.Element) and not (
            isinstance(child, (*UNLINKED, nodes.table, nodes.figure))
            or is_folded(child)
            or {"question", "stand-in"} & set(child["classes"])
        ):
            yield from prose(child, in_paragraph or isinstance(child, nodes.paragraph))


def link_first_uses(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    places = terms(app.env)
    is_list = doctree.next_node(lambda node: isinstance(node, addnodes.glossary | nodes.citation))
    if not places or not is_prose(app, docname) or is_list:
        return
    names = sorted(places, key=len, reverse=True)
    choices = "|".join(f"({inflected(name)})" for name in names)
    pattern = re.compile(rf"(?<![\w-])(?:{choices})(?![\w-])")
    linked = {link.get("refuri", "").partition("#")[2] for link in doctree.findall(nodes.reference)}
    for text in prose(doctree):
        parts: list[nodes.Node] = []
        done = 0
        for match in pattern.finditer(text):
            name = names[(match.lastindex or 0) - 1]
            page, anchor = places[name]
            is_meant = name not in AMBIGUOUS or isinstance(text.parent, nodes.emphasis)
            if is_meant and anchor not in linked:
                linked.add(anchor)
                word = nodes.inline("", match[0], classes=["xref", "std", "std-term"])
                link = make_refnode(app.builder, docname, page, anchor, word)
                parts += [nodes.Text(text[done : match.start()]), link]
                done = match.end()
        if parts:
            # By identity: equal texts compare equal.
            at = next(i for i, child in enumerate(text.parent.children) if child is text)
            text.parent[at : at + 1] = [*parts, nodes.Text(text[done:])]


def add_initials(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if not is_prose(app, docname):
        return
    for glossary in list(doctree.findall(addnodes.glossary)):
        first: dict[str, str] = {}
        for entry in glossary.findall(nodes.definition_list_item):
            term = next(entry.findall(nodes.term))
            first.setdefault(unicodedata.normalize("NFD", term.astext())[0].upper(), term["ids"][0])
        letters = [
            f'<a href="#{first[letter]}">{letter}</a>'
            if letter in first
            else f'<span aria-hidden="true">{letter}</span>'
            for letter in ascii_uppercase
        ]
        row = f'<nav class="initials" aria-label="Anfangsbuchstaben">{"".join(letters)}</nav>'
        glossary.insert(0, html(row))


def outdated_pages(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """All pages, once the terms have changed."""
    before, env.chapter_terms = getattr(env, "chapter_terms", {}), terms(env)  # type: ignore[attr-defined]
    return [] if before == terms(env) else sorted(env.found_docs)


def setup(app: Sphinx) -> None:
    app.connect("env-updated", outdated_pages)
    app.connect("doctree-resolved", link_first_uses, priority=order.REWRITE)
    app.connect("doctree-resolved", add_initials, priority=order.REWRITE)
