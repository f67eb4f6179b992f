"""Turn a deck's page into reveal.js's slides, and `{plan}` into the plan of a lecture."""

from itertools import groupby
from typing import Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from chapter.export.slides.borrowing import Borrower, copy_for
from chapter.export.slides.library import library_of
from chapter.export.slides.markup import Slide, borrowed, notes, own_content, plan, slides_of
from chapter.html.markup import html

logger = logging.getLogger(__name__)


def wrapped(tag: str, attributes: str, *content: nodes.Node) -> list[nodes.Node]:
    return [html(f"<{tag}{attributes and ' '}{attributes}>"), *content, html(f"</{tag}>")]


def fill(content: nodes.Element, borrower: Borrower) -> None:
    """A role makes blocks, so these take the place of a paragraph that holds nothing else."""
    for paragraph in list(content.findall(nodes.paragraph)):
        if not (roles := list(paragraph.findall(borrowed))):
            continue
        if paragraph.astext().strip():
            logger.warning(
                "{show}, {ask}, {answer} und {sheet} stehen ohne Text in ihrem Absatz.",
                location=roles[0],
            )
        blocks: list[nodes.Node] = []
        for role in roles:
            try:
                blocks += borrower(role)
            except ValueError as error:
                logger.warning(f"{{{role['use']}}} {role['label']}: {error}", location=role)
        paragraph.parent.replace(paragraph, blocks)


class Layout(SphinxPostTransform):
    default_priority = 1  # before outputs are chosen and references resolved, also in the copies
    formats = ("html",)

    def run(self, **_: Any) -> None:
        self.library = library_of(self.app)
        self.docname = self.env.docname
        for node in list(self.document.findall(plan)):
            node.replace_self(self.plan(node))
        if self.docname in self.library.decks:
            self.env.metadata[self.docname]["explorables"] = []
            slides = list(slides_of(next(self.document.findall(nodes.section))))
            self.document[:] = [node for slide in slides for node in self.slide(slide)]
            self.env.get_domain("math").data["has_equations"][self.docname] = True
        for stray in list(self.document.findall(lambda n: isinstance(n, (borrowed, notes)))):
            message = "Das gehört in den Text einer Folie, auf einer Seite mit {deck}."
            logger.warning(message, location=stray)
            stray.parent.remove(stray)

    def slide(self, slide: Slide) -> list[nodes.Node]:
        borrower = Borrower(self.app, self.library, self.docname)
        parts = own_content(slide.section)
        spoken = [child for node in parts if isinstance(node, notes) for child in node.children]
        seen = [node for node in parts if not isinstance(node, notes)]
        if slide.block:  # deeper headings stay on their slide
            seen += [node for node in slide.section if isinstance(node, nodes.section)]
        fill(text := nodes.container("", *seen, classes=["text"]), borrower)
        fill(script := nodes.container("", *spoken), Borrower(self.app, self.library, self.docname))
        for node in script.findall(nodes.Element):
            node["classes"] = [name for name in node["classes"] if name != "fragment"]
        if borrower.sources and not (text.children or borrower.pictures):
            return []  # it held a solution, and those are hidden
        metadata = self.env.metadata[self.docname]
        metadata["explorables"] += borrower.explorables

        above = slide.block[0].astext() if slide.block else metadata["deck"]
        heading = wrapped("h2" if slide.block else "h1", "", *slide.section[0].children)
        face = [
            *wrapped("header", "", nodes.paragraph("", above), *heading),
            *([text] if text.children else []),
            *(wrapped("div", 'class="picture"', *borrower.pictures) if borrower.pictures else []),
            *wrapped("footer", "", *borrower.sources.values()),
        ]
        clock = nodes.paragraph("", "", nodes.strong("", minutes(slide.start, slide.end)))
        attributes = f'id="{anchor(slide)}" data-timing="{60 * (slide.end - slide.start)}"'
        return wrapped(
            "section",
            attributes,
            *wrapped("div", 'class="slide"', *face),
            *wrapped("aside", 'class="notes"', clock, script, *borrower.captions),
        )

    def plan(self, node: plan) -> list[nodes.Node]:
        if (deck := node["deck"]) not in self.library.decks:
            logger.warning(f"{{plan}}: {deck} ist keine Seite mit {{deck}}.", location=node)
            return []
        address = self.app.builder.get_relative_uri(self.docname, deck)
        blocks = nodes.definition_list(classes=["plan"])
        _, *slides = slides_of(self.library.decks[deck])
        for block, group in groupby(slides, lambda slide: slide.block):
            assert block is not None
            inside = list(group)
            first, last = inside[0], inside[-1]
            start = first.start if blocks.children else 0  # with the title slide
            link = nodes.reference(
                "", block[0].astext(), refuri=f"{address}#{anchor(first)}", internal=True
            )
            blocks += nodes.definition_list_item(
                "",
                nodes.term("", f"{minutes(start, last.end)}: ", link),
                nodes.definition("", *(copy_for(self.docname, n) for n in own_content(block))),
            )
        borrower = Borrower(self.app, self.library, self.docname)
        parts = filter(None, map(self.library.find, self.library.sheet(deck)))
        if items := [nodes.list_item("", *borrower.sheet(part, None)) for part in parts]:
            opening = nodes.paragraph("", "Auf dem Aufgabenblatt stehen:")
            return [blocks, opening, nodes.bullet_list("", *items)]
        return [blocks]


def minutes(start: int, end: int) -> str:
    return f"Minute {start} bis {end}" if end > start else f"Minute {start}"


def anchor(slide: Slide) -> str:
    """A slide with an explorable goes by its name, as in the chapter."""
    roles = (role for node in own_content(slide.section) for role in node.findall(borrowed))
    shown = (role["label"] for role in roles if role["use"] == "show")
    live = (label for label in shown if label.startswith("ausprobieren-"))
    return str(next(live, slide.section["ids"][0]))
