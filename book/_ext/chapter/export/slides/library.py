"""The labelled parts of all pages, and the decks, as they were read: in memory, by page."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx_exercise.nodes import solution_node

from chapter.export.slides.markup import borrowed
from chapter.lookup import number_of


@dataclass
class Part:
    docname: str
    anchor: str
    node: Any
    answer: Any = None  # an exercise's solution, or the box after a question

    def number(self, env: BuildEnvironment) -> str:
        return number_of(env, self.docname, self.node)


def labels_of(node: nodes.Element) -> dict[str, str]:
    """With their anchors. Questions of the self-test go by their numbers."""
    if isinstance(node, nodes.math_block) and node.get("label"):
        return {node["label"]: nodes.make_id(f"equation-{node['label']}")}
    if isinstance(node, nodes.admonition) and "question" in node["classes"]:
        return {(name := f"frage-{node['number']}"): name}
    if isinstance(node, (nodes.section, nodes.target, nodes.citation, solution_node)):
        return {}
    return {name: nodes.make_id(name) for name in node["names"]}


class Library:
    def __init__(self) -> None:
        self.pages: dict[str, dict[str, Part]] = {}
        self.decks: dict[str, nodes.section] = {}

    def forget(self, app: Sphinx, env: BuildEnvironment, docname: str) -> None:
        self.pages.pop(docname, None)
        self.decks.pop(docname, None)

    def read(self, app: Sphinx, doctree: nodes.document) -> None:
        docname = app.env.docname
        if "deck" in app.env.metadata[docname]:
            self.decks[docname] = next(doctree.findall(nodes.section)).deepcopy()
            return
        parts = self.pages[docname] = {}
        for node in doctree.findall(nodes.Element):
            for label, anchor in labels_of(node).items():
                parts[label] = Part(docname, anchor, node.deepcopy())
                if "question" in node["classes"]:
                    parts[label].answer = node.parent[node.parent.index(node) + 1].deepcopy()
            if isinstance(node, solution_node) and node["target_label"] in parts:
                parts[node["target_label"]].answer = node.deepcopy()

    def find(self, label: str) -> Part | None:
        return next((parts[label] for parts in self.pages.values() if label in parts), None)

    def sheet(self, deck: str) -> list[str]:
        """The labels of the exercises that a deck assigns."""
        return [n["label"] for n in self.decks[deck].findall(borrowed) if n["use"] == "sheet"]

    def shown(self, env: BuildEnvironment) -> dict[str, object]:
        """What each deck and each page with plans shows of other pages."""

        def state(part: Part | None) -> object:
            return part and (part.docname, part.number(env), str(part.node), str(part.answer))

        decks: dict[str, object] = {
            docname: [state(self.find(node["label"])) for node in deck.findall(borrowed)]
            for docname, deck in self.decks.items()
        }
        plans = [
            (str(deck), [state(self.find(label)) for label in self.sheet(docname)])
            for docname, deck in self.decks.items()
        ]
        return decks | {docname: plans for docname, data in env.metadata.items() if "plans" in data}


@cache
def library_of(app: Sphinx) -> Library:
    return Library()
