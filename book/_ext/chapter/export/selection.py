"""Leave out of each PDF what does not belong in it: lecturers' pages, other exercises, hints."""

import re
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx_exercise.nodes import is_exercise_node, solution_node

from chapter.export.documents import EXERCISES, Document, is_for_lecturers
from chapter.export.paper import latex
from chapter.lookup import number_of

logger = logging.getLogger(__name__)

POINTS = re.compile(r"\b(\d+)\sPunkte?\b")


def points_of(exercise: nodes.Element) -> int | None:
    """From its opening line, such as "15 Minuten · 8 Punkte"."""
    opening = exercise.next_node(nodes.paragraph)
    stated = opening and isinstance(opening[0], nodes.emphasis) and POINTS.search(opening.astext())
    return int(stated[1]) if stated else None


def is_hint(node: nodes.Node) -> bool:
    return isinstance(node, nodes.admonition) and "dropdown" in node["classes"]


class Selection(SphinxPostTransform):
    default_priority = 2  # before anything else looks at these parts
    builders = ("latex",)

    def run(self, **_: Any) -> None:
        wanted: Document = self.app.builder.document  # type: ignore[attr-defined]
        for page in list(self.document.findall(addnodes.start_of_file)):
            if is_for_lecturers(self.env, page["docname"]):
                page.parent.remove(page)
        if wanted.exercises:
            self.make_sheet(wanted)
        elif wanted.docname == EXERCISES:
            self.move_hints()

    def exercises(self) -> list[Any]:
        return list(self.document.findall(is_exercise_node))

    def make_sheet(self, wanted: Document) -> None:
        for label in set(wanted.exercises) - {node["label"] for node in self.exercises()}:
            logger.warning(f"{wanted.name}: {label} ist keine Aufgabe der Seite {EXERCISES}.")
        for node in [*self.exercises(), *self.document.findall(solution_node)]:
            if node.get("target_label", node["label"]) not in wanted.exercises:
                node.parent.remove(node)
        for hint in [hint for node in self.exercises() for hint in node.findall(is_hint)]:
            hint.parent.remove(hint)
        top, *parts = self.document.findall(nodes.section)
        for part in parts:
            if part.parent is top and not part.next_node(is_exercise_node):
                top.remove(part)
        if isinstance(top[1], nodes.paragraph):  # it introduces the whole page
            del top[1]
        top[1:1] = self.opening(wanted)

    def opening(self, wanted: Document) -> list[nodes.Node]:
        points = [points_of(node) for node in self.exercises()]
        words = [] if None in points else [f"Erreichbar sind {sum(filter(None, points))} Punkte."]
        if wanted.solutions:
            return [nodes.paragraph("", " ".join(words))]
        words.append("Hinweise finden Sie in der Webfassung des Kapitels unter „Aufgaben“.")
        return [latex(r"\namefield"), nodes.paragraph("", " ".join(words))]

    def move_hints(self) -> None:
        """To a page of their own, which a lecturer may hold back."""
        hints = nodes.section("", nodes.title("", "Hinweise"))
        for node in self.exercises():
            for hint in list(node.findall(is_hint)):
                title = nodes.title("", f"Zu Aufgabe {number_of(self.env, EXERCISES, node)}")
                hints += nodes.section("", title, *hint[1:])
                hint.parent.remove(hint)
        if len(hints) > 1:
            next(self.document.findall(nodes.section)).extend([latex(r"\clearpage"), hints])
