"""What a lecturer writes in a deck, and what the rest of the build needs to know of it.

A `##` heading opens a block of the lecture, with its text for the plan; a `###` heading, a slide.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util import docname_join
from sphinx.util.docutils import SphinxDirective, SphinxRole


class borrowed(nodes.Inline, nodes.Element):
    """Stands for a part of the chapter until all pages are read."""


class notes(nodes.General, nodes.Element):
    """The speaker's notes of a slide, and its minutes."""


class plan(nodes.General, nodes.Element):
    """Stands for the plan of a deck."""


class Borrow(SphinxRole):
    """{show}, {ask}, {answer} or {sheet}, with a label and perhaps parts: `auf-roc 1-3`."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        found: list[nodes.Node] = []
        for label, first, last in re.findall(r"(\S+)(?:\s+(\d+)(?:-(\d+))?\b)?", self.text):
            parts = range(int(first), int(last or first) + 1) if first else None
            found.append(node := borrowed(use=self.name, label=label, parts=parts))
            self.set_source_info(node)
        return found, []


class Deck(SphinxDirective):
    """Makes its page a deck. The argument stands above the title."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        self.env.metadata[self.env.docname]["deck"] = self.arguments[0]
        return []


class Notes(SphinxDirective):
    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        try:
            minutes = directives.nonnegative_int(self.arguments[0])
        except ValueError:
            raise self.error("Auf {notes} folgt die Dauer der Folie in ganzen Minuten.") from None
        return [notes("", *self.parse_content_to_nodes(), minutes=minutes)]


class Later(SphinxDirective):
    """Appears one key later."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        return [nodes.container("", *self.parse_content_to_nodes(), classes=["fragment"])]


class Plan(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        self.env.metadata[self.env.docname]["plans"] = True
        node = plan(deck=docname_join(self.env.docname, self.arguments[0]))
        self.set_source_info(node)
        return [node]


@dataclass
class Slide:
    section: nodes.section
    block: nodes.section | None  # none for the title slide
    start: int  # in minutes
    end: int


def own_content(section: nodes.Element) -> list[Any]:
    return [node for node in section.children[1:] if not isinstance(node, nodes.section)]


def subsections(section: nodes.Element) -> list[nodes.section]:
    return [node for node in section.children if isinstance(node, nodes.section)]


def slides_of(top: nodes.section) -> Iterator[Slide]:
    inner = [(slide, block) for block in subsections(top) for slide in subsections(block)]
    clock = 0
    for section, block in [(top, None), *inner]:
        minutes = sum(node["minutes"] for node in own_content(section) if isinstance(node, notes))
        yield Slide(section, block, clock, clock := clock + minutes)
