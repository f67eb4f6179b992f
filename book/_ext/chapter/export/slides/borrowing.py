"""Set a part of the chapter on a slide, and note where it comes from."""

import re
from dataclasses import dataclass, field
from html import escape
from itertools import takewhile
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri
from sphinx_exercise.nodes import is_exercise_node

from chapter.export.slides.library import Library, Part
from chapter.export.slides.markup import borrowed
from chapter.figures import catalogue_of
from chapter.figures.captions import title_of
from chapter.figures.citation import sentences
from chapter.figures.downloads import FOLDER
from chapter.figures.gallery import shown
from chapter.html.markup import html


def copy_for(docname: str, original: nodes.Element) -> Any:
    """A copy whose references work on that page, and that claims no anchor or number."""
    copy = original.deepcopy()
    for node in list(copy.findall(nodes.Element)):
        node["ids"], node["names"] = [], []
        if isinstance(node, addnodes.pending_xref):
            node["refdoc"] = docname
        elif isinstance(node, nodes.math_block):
            node["label"] = node["number"] = None
        elif isinstance(node, (nodes.target, nodes.footnote_reference)):
            node.parent.remove(node)
    return copy


def step(*content: nodes.Node) -> nodes.container:
    return nodes.container("", *content, classes=["fragment", "resolution"])


def keep_parts(content: list[Any], parts: range) -> nodes.enumerated_list:
    items = next((node for node in content if isinstance(node, nodes.enumerated_list)), None)
    if items is None or not 1 <= parts.start < parts.stop <= len(items) + 1:
        raise ValueError("Diese Teile gibt es dort nicht als nummerierte Liste.")
    items[:] = items[parts.start - 1 : parts.stop - 1]
    items["start"] = parts.start
    return items


def leading_text(siblings: list[nodes.Node]) -> list[str]:
    """A line break in the source splits a run of text into several nodes."""
    return [node.astext() for node in takewhile(lambda n: isinstance(n, nodes.Text), siblings)]


def drop_pointers(content: nodes.Node) -> None:
    """A reference alone in brackets sends a reader to another page, where a room cannot follow."""
    for link in list(content.findall(addnodes.pending_xref)):
        siblings, at = link.parent, link.parent.index(link)
        before, after = leading_text(siblings[:at][::-1])[::-1], leading_text(siblings[at + 1 :])
        opening, closing = "".join(before), "".join(after)
        if opening.endswith("(") and closing.startswith(")"):
            rest = nodes.Text(opening[:-1].rstrip() + closing[1:])
            siblings[at - len(before) : at + 1 + len(after)] = [rest]


def is_explorable(node: nodes.Element) -> bool:
    return "explorable" in node["classes"]


def with_class(name: str, node: nodes.Element) -> Any:
    return next(child for child in node.findall(nodes.Element) if name in child["classes"])


@dataclass
class Borrower:
    """Fills one slide, or one plan. Each use of a role is the method of that name."""

    app: Sphinx
    library: Library
    docname: str
    sources: dict[str, nodes.paragraph] = field(default_factory=dict)
    pictures: list[nodes.Node] = field(default_factory=list)
    captions: list[nodes.Node] = field(default_factory=list)  # for the notes
    explorables: list[str] = field(default_factory=list)

    def __call__(self, node: borrowed) -> list[nodes.Node]:
        if (part := self.library.find(node["label"])) is None:
            raise ValueError("Kein Teil des Kapitels trägt dieses Label.")
        content: list[nodes.Node] = getattr(self, node["use"])(part, node["parts"])
        if node["use"] in ("show", "answer"):
            for block in content:
                drop_pointers(block)
        if node["use"] != "sheet":
            self.sources.setdefault(part.anchor, nodes.paragraph("", "", self.link(part)))
        return content

    def link(self, part: Part) -> nodes.reference:
        env, node = self.app.env, part.node
        if number := part.number(env):
            kinds = {nodes.figure: "Abb.", nodes.table: "Tab.", nodes.math_block: "Gleichung"}
            name = f"{kinds.get(type(node), 'Aufgabe')} {number}"
        else:
            page = env.titles[part.docname]
            name = f"{'.'.join(map(str, page.get('secnumber', [])))} {page.astext()}".strip()
        page_uri = self.app.builder.get_relative_uri(self.docname, part.docname)
        return nodes.reference("", name, refuri=f"{page_uri}#{part.anchor}", internal=True)

    def show(self, part: Part, parts: range | None) -> list[nodes.Node]:
        node = copy_for(self.docname, part.node)
        if isinstance(node, nodes.figure):
            return self.show_figure(part, node)
        if is_exercise_node(node) or "question" in node["classes"]:
            return self.ask(part, parts)
        if is_explorable(node):
            return self.show_explorable(part, node)
        if isinstance(node, nodes.math_block):  # here it ends no sentence
            node[:] = [nodes.Text(re.sub(r"(?<!\\)(?<!\\right)[.,;]\s*$", "", node.astext()))]
        elif isinstance(node, nodes.table) and isinstance(node[0], nodes.title):
            words = [self.link(part), nodes.Text(": "), *node.pop(0).children]
            self.sources[part.anchor] = nodes.paragraph("", "", *words)
        return [node]

    def show_explorable(self, part: Part, node: nodes.Element) -> list[nodes.Node]:
        """It credits the data of the figure that stands in for it."""
        self.explorables.append(part.anchor.removeprefix("ausprobieren-"))
        stand_in = with_class("stand-in", node)
        label = stand_in.next_node(addnodes.pending_xref)["reftarget"]
        if (figure := catalogue_of(self.app).figures.get(label)) and figure.credit:
            credit = nodes.Text(f". {sentences(figure.credit)}")
            self.sources[part.anchor] = nodes.paragraph("", "", self.link(part), credit)
        node[:] = [next(node.findall(nodes.raw)), stand_in]
        node["classes"].append("wide")
        return [node]

    def show_figure(self, part: Part, node: nodes.figure) -> list[nodes.Node]:
        if (figure := catalogue_of(self.app).figures.get(part.anchor)) is None:
            raise ValueError("Auf eine Folie kommt nur eine vollständige Abbildung mit abb-Label.")
        folder = relative_uri(self.app.builder.get_target_uri(self.docname), FOLDER)
        file = f"{folder}/{figure.label}.{shown(figure)}"
        self.pictures.append(html(f'<img src="{file}" alt="{escape(figure.alt)}">'))
        self.captions.append(nodes.paragraph("", "", *next(node.findall(nodes.caption)).children))
        before, _, after = figure.source.partition(figure.number)
        words = [nodes.Text(before), self.link(part), nodes.Text(after)]
        self.sources[part.anchor] = nodes.paragraph("", "", *words)
        return []

    def ask(self, part: Part, parts: range | None) -> list[nodes.Node]:
        node = copy_for(self.docname, part.node)
        if is_explorable(node):
            question = node.next_node(nodes.paragraph)
            question.remove(question.next_node(nodes.strong))  # "Erst schätzen:"
            return [question]
        if not (is_exercise_node(node) or "question" in node["classes"]):
            raise ValueError("Fragen lassen sich Aufgaben, Selbsttest und Kästen zum Ausprobieren.")
        content = [child for child in node[1:] if "dropdown" not in child["classes"]]
        if [type(child) for child in content[0].children] == [nodes.emphasis]:
            del content[0]  # minutes and points
        if parts is not None:
            keep_parts(content, parts)
        return [nodes.container("", *content, classes=["task"])]

    def answer(self, part: Part, parts: range | None) -> list[nodes.Node]:
        node = copy_for(self.docname, part.node)
        if isinstance(node, nodes.figure):
            caption = next(node.findall(nodes.caption))
            title = title_of(caption)
            rest = [words for words in caption.children if words.children != title]
            return [step(nodes.paragraph("", "", *rest))]
        if is_explorable(node):
            return [step(*with_class("dropdown", node)[1:])]
        if is_exercise_node(node) and self.app.config.hide_solutions:
            return []
        if part.answer is None:
            raise ValueError("Dazu gibt es im Kapitel keine Antwort.")
        answer = copy_for(self.docname, part.answer)
        if not is_exercise_node(node):
            return [step(*with_class("right", answer).children)]
        if parts is None:
            return [step(*answer[1:])]
        items = keep_parts(answer.children, parts)
        for item in items.findall(nodes.list_item):
            if item.parent is items:
                item["classes"].append("fragment")
        return [items]

    def sheet(self, part: Part, parts: range | None) -> list[nodes.Node]:
        if not is_exercise_node(part.node):
            raise ValueError("Auf ein Aufgabenblatt kommen nur Aufgaben.")
        title = copy_for(self.docname, part.node[0]).children[1:]
        words = [self.link(part), nodes.Text(" "), *(word for t in title for word in t.children)]
        return [nodes.paragraph("", "", *words, classes=["assigned"])]
