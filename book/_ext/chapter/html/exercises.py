"""sphinx-exercise in the book's terms: "Aufgabe 3.4.n", followed by its "Lösung"."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx_exercise.directive import SolutionDirective, SolutionStartDirective
from sphinx_exercise.nodes import is_extension_node, solution_node

from chapter import order


class Solution(SolutionDirective):
    """Parsed even under `hide_solutions`: sphinx-exercise would keep a gated solution's content."""

    def run(self) -> list[nodes.Node]:
        hidden, self.config.hide_solutions = self.config.hide_solutions, False
        try:
            return super().run()
        finally:
            self.config.hide_solutions = hidden


class SolutionStart(Solution, SolutionStartDirective):
    name = SolutionStartDirective.name


def empty_solutions(app: Sphinx, doctree: nodes.document) -> None:
    """Of a hidden solution, only what Sphinx counts is left, so that later numbers stay."""
    if not app.config.hide_solutions:
        return
    for solution in list(doctree.findall(solution_node)):
        parts = solution.findall(nodes.Element, include_self=False)
        solution[1:] = [
            stub(app, part) for part in parts if part["ids"] and not isinstance(part, nodes.section)
        ]


def stub(app: Sphinx, node: nodes.Element) -> nodes.Element:
    if isinstance(node, nodes.math_block):
        return nodes.math_block(**node.attributes)
    if app.env.domains["std"].get_numfig_title(node):
        counted = {"ids": node["ids"], "literal_block": node.get("literal_block")}
        return type(node)("", nodes.caption("", "–"), **counted)
    return nodes.target(ids=node["ids"])


def anchor(node: nodes.Element) -> nodes.target:
    """Where links to the node and its parts still arrive."""
    return nodes.target(ids=[name for part in node.findall(nodes.Element) for name in part["ids"]])


class RemoveSolutions(SphinxPostTransform):
    default_priority = 100  # sphinx-exercise has resolved its titles and links

    def run(self, **_: Any) -> None:
        if self.config.hide_solutions:
            for solution in list(self.document.findall(solution_node)):
                solution.parent.replace(solution, anchor(solution))


def configure(app: Sphinx, config: Config) -> None:
    config.numfig_format = {**config.numfig_format, "exercise": "Aufgabe %s"}
    config.exercise_style = "solution_follow_exercise"


def unwrap_content(app: Sphinx, doctree: nodes.document) -> None:
    """sphinx-exercise wraps each box's content in a section, and gives all of them one id."""
    for box in list(doctree.findall(is_extension_node)):
        if isinstance(box, nodes.Element) and isinstance(content := box[-1], nodes.section):
            box.replace(content, content.children)


def name_solutions(app: Sphinx, doctree: nodes.document) -> None:
    """sphinx-exercise's German catalogue lacks this title."""
    for solution in doctree.findall(solution_node):
        solution["title"] = "Lösung"


def setup(app: Sphinx) -> None:
    app.connect("config-inited", configure)
    app.add_directive("solution", Solution, override=True)
    app.add_directive("solution-start", SolutionStart, override=True)
    app.add_post_transform(RemoveSolutions)
    app.connect("doctree-read", empty_solutions, priority=order.CHECK)
    app.connect("doctree-read", unwrap_content)
    app.connect("doctree-read", name_solutions)
