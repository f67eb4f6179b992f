"""The search page, and for each page the passages that search.js looks through.

It replaces Sphinx's search, which finds pages rather than passages, drops short words and fetches
its excerpts, which browsers forbid under file://.
"""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from docutils import nodes
from lxml.html import HtmlElement
from sphinx.application import Sphinx

from chapter import order
from chapter.html.written import classes, is_prose, parse, plain_text, write_script

FOLDER = "_search"
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
UNSEARCHED = {
    *("solution", "hint", "answer", "question", "goals", "text_html"),
    *("figure-tools", "stand-in", "notebook-link", "reading-time", "initials", "toctree-wrapper"),
}
SOLUTION_TITLES = ("Lösung", "Auflösung", "Antwort", "Hinweis")
# A definition gives further names as "Englisch *name, other name*" or "auch *Name*".
FURTHER_NAMES = re.compile(r"(^Englisch|\b[Aa]uch(\s+kurz)?)\s+$")
LIBRARY_NAME = re.compile(r"[A-Za-z]+(_[a-z]+)+|([A-Z][a-z]+){2,}|[A-Z]\w+[A-Z]{2}\w*")


@dataclass
class Hit:
    """What a search lists: a page's opening, a section, or a thing with a name or number."""

    kind: str
    anchor: str
    title: str
    names: list[str] = field(default_factory=list)  # of a glossary entry
    stressed: list[tuple[str, str]] = field(default_factory=list)  # anchor and emphasised phrase
    passages: list[tuple[str, str]] = field(default_factory=list)  # anchor and text
    code: list[tuple[str, str]] = field(default_factory=list)  # anchor and the names used


def is_unsearched(element: HtmlElement) -> bool:
    if element.tag == "details":
        is_box = "dropdown" in classes(element.getparent())
        return not is_box or element[0].text_content().strip().startswith(SOLUTION_TITLES)
    return element.tag in ("script", "noscript", "template") or bool(classes(element) & UNSEARCHED)


def numbered(element: HtmlElement) -> Hit | None:
    """The numbered figure, table, exercise or equation, or the source, that this element is."""
    if element.tag in ("figure", "table") or "exercise" in classes(element):
        titles = element.xpath("(figcaption/p | caption | p)[span[@class='caption-number']]")
        title = re.split(r"(?<=\w{4}[.?!]) ", plain_text(titles[0]))[0] if titles else ""
    elif "math" in classes(element) and (numbers := element.find_class("eqno")):
        title = f"Gleichung {plain_text(numbers[0])}"
    elif "citation" in classes(element):
        title = plain_text(element.find_class("label")[0]).strip("[]")
    else:
        return None
    return Hit("numbered", element.get("id", ""), title) if title else None


class Reader:
    """Walks through a page and files each passage under its hit, with the last anchor above it."""

    def __init__(self, page: HtmlElement) -> None:
        self.hits: list[Hit] = []
        self.anchor = ""
        self.read(page, Hit("page", "", ""))

    def open(self, hit: Hit) -> Hit:
        self.hits.append(hit)
        return hit

    def read(self, element: HtmlElement, hit: Hit) -> None:
        if not isinstance(element.tag, str) or element.tag in HEADINGS or is_unsearched(element):
            return
        self.anchor = element.get("id", self.anchor)
        if element.tag == "section":
            heading = next(element.iter(*HEADINGS), element)
            kind = "page" if heading.tag == "h1" else "section"
            hit = self.open(Hit(kind, self.anchor, plain_text(heading)))
        elif element.tag == "dd" and "glossary" in classes(element.getparent()):
            hit = self.open(definition(element))
            self.anchor = hit.anchor
            hit.passages.append((hit.anchor, plain_text(element)))
            return
        elif thing := numbered(element):
            hit = self.open(thing)

        if element.tag == "pre":
            names = [name.text or "" for name in element.find_class("n")]
            if used := dict.fromkeys(filter(LIBRARY_NAME.fullmatch, names)):
                hit.code.append((self.anchor, ", ".join(used)))
        elif element.tag in ("p", "tr", "caption", "dt"):
            if "glossary" not in classes(element.getparent()):
                hit.passages.append((self.anchor, plain_text(element)))
                hit.stressed += [
                    (self.anchor, plain_text(em)) for em in element.iter("em", "strong")
                ]
        else:
            for child in element:
                self.read(child, hit)


def definition(text: HtmlElement) -> Hit:
    terms: list[HtmlElement] = []
    for term in text.itersiblings(preceding=True):
        if term.tag != "dt":
            break
        terms.insert(0, term)
    names = [plain_text(term) for term in terms]
    for stressed in text.iter("em"):
        if FURTHER_NAMES.search(stressed.xpath("string(preceding-sibling::text()[1])")):
            names += plain_text(stressed).split(", ")
    return Hit("term", terms[0].get("id"), names[0], names)


def searched_pages(app: Sphinx) -> list[str]:
    """In the order of the book."""
    return [
        page
        for page in dict.fromkeys([*app.env.collect_relations(), *sorted(app.env.found_docs)])
        if is_prose(app, page) and not {"nosearch", "no-search"} & set(app.env.metadata[page])
    ]


def anchor_paragraphs(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if is_prose(app, docname):
        for number, paragraph in enumerate(doctree.findall(nodes.paragraph), 1):
            if not paragraph["ids"] and not isinstance(paragraph.parent, nodes.entry):
                paragraph["ids"] = [f"absatz-{number}"]


def write_passages(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    # Sphinx's highlighter fails where storage is refused, and keeps Escape from closing the menu.
    context["script_files"] = [
        file
        for file in context["script_files"]
        if Path(file.filename or "").name != "sphinx_highlight.js"
    ]
    if page in searched_pages(app):
        about = {
            "address": app.builder.get_target_uri(page),
            "isChapter": page in app.env.toc_secnumbers,
        }
        hits = [asdict(hit) for hit in Reader(parse(context["body"])).hits]
        write_script(app, f"{FOLDER}/{page}.js", "Search.add", about, hits)


def search_page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    yield (
        "search",
        {"indexes": [f"{FOLDER}/{page}.js" for page in searched_pages(app)]},
        "search.html",
    )


def replace_sphinx_search(app: Sphinx) -> None:
    app.builder.search = False  # type: ignore[attr-defined]


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", replace_sphinx_search)
    app.connect("doctree-resolved", anchor_paragraphs, priority=order.FOLD)
    app.connect("html-page-context", write_passages, priority=order.FOLD)
    app.connect("html-collect-pages", search_page)
