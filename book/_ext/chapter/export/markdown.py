"""Turn a page's resolved doctree into the plain Markdown that Jupyter shows.

By then Sphinx has worked out every role, directive and number, so none can be left over as MyST.
"""

import html
import mimetypes
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from textwrap import indent

from docutils import nodes
from sphinx.environment import BuildEnvironment
from sphinx.locale import admonitionlabels
from sphinx_exercise.nodes import is_exercise_node, solution_node

from chapter.lookup import number_of

# A notebook has no other pages to link to, and runs no scripts.
LEFT_OUT = (
    nodes.raw,
    nodes.comment,
    nodes.system_message,
    nodes.label,
    nodes.substitution_definition,
)
# Not every bracket: some viewers take an escaped one for the start of a formula.
MARKUP = re.compile(r"[\\`*_<>|$~#]|&(?=\w+;)|\](?=\()")


@dataclass(frozen=True)
class Code:
    """The place of one of the page's code cells."""

    index: int


class Answer:
    """The place where a student answers an exercise."""


Block = str | Code | Answer


def escape(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", text.replace("\n", " "))


def picture(node: nodes.image) -> str:
    """Embedded, since a notebook travels alone."""
    source = node["uri"]
    if node.document and "?" not in node["candidates"]:  # Sphinx's mark for an address
        file = Path(node.document.settings.env.srcdir, source)
        source = (
            f"data:{mimetypes.guess_type(file)[0]};base64,{b64encode(file.read_bytes()).decode()}"
        )
    size = {key: node[key].removesuffix("px") for key in ("width", "height") if key in node}
    attributes = {"src": source, "alt": " ".join(node.get("alt", "").split()), **size}
    return "<img " + " ".join(f'{k}="{html.escape(v)}"' for k, v in attributes.items()) + ">"


def inline(node: nodes.Node) -> str:
    if not isinstance(node, nodes.Element):
        return escape(node.astext())
    if isinstance(node, LEFT_OUT):
        return ""
    if isinstance(node, nodes.image):
        return picture(node)
    if isinstance(node, nodes.math):
        formula = " ".join(node.astext().split())
        if isinstance(node.parent.parent, nodes.entry):  # a bar would end the table's cell
            formula = formula.replace(r"\|", r"\Vert ").replace("|", r"\vert ")
        return f"${formula}$"
    if isinstance(node, nodes.literal):
        return f"`` {node.astext()} ``" if "`" in node.astext() else f"`{node.astext()}`"
    text = "".join(map(inline, node.children))
    if isinstance(node, nodes.strong | nodes.term | nodes.rubric):
        return f"**{text}**"
    if isinstance(node, nodes.superscript | nodes.footnote_reference):
        return f"<sup>{text}</sup>"
    if isinstance(node, nodes.subscript):
        return f"<sub>{text}</sub>"
    if isinstance(node, nodes.emphasis) or "std-ref" in node["classes"]:
        return f"*{text}*"
    if isinstance(node, nodes.reference) and re.match("https?:|mailto:", node.get("refuri", "")):
        return f"[{text}](<{node['refuri']}>)"
    return text


def shows_code(node: nodes.Node) -> bool:
    """Of a cell whose input the page removes, only the output is left, as part of the text."""
    is_cell = isinstance(node, nodes.container) and node.get("nb_element") == "cell_code"
    return is_cell and any(
        part.get("nb_element") == "cell_code_source" for part in node.findall(nodes.container)
    )


def plain(node: nodes.Node) -> str:
    texts = node.findall(nodes.Text)
    return "".join(text.astext() for text in texts if not isinstance(text.parent, nodes.raw))


def joined(blocks: Iterable[Block]) -> Iterator[Block]:
    """Neighbouring texts as one."""
    for is_text, run in groupby(filter(None, blocks), lambda block: isinstance(block, str)):
        if is_text:
            yield "\n\n".join(map(str, run))
        else:
            yield from run


def framed(blocks: Iterable[Block], frame: Callable[[str], str]) -> Iterator[Block]:
    """Code cells cannot be nested, so each stretch of text between them gets the frame."""
    return (frame(block) if isinstance(block, str) else block for block in joined(blocks))


def quoted(text: str) -> str:
    return indent(text, "> ", lambda line: True).replace("> \n", ">\n")


def folded(title: str, body: Iterable[Block]) -> Iterator[Block]:
    opening = f"<details>\n<summary><b>{html.escape(title)}</b></summary>"
    return framed(body, lambda text: f"{opening}\n\n{text}\n\n</details>")


@dataclass
class Page:
    env: BuildEnvironment
    docname: str
    is_solved: bool  # with the solutions, or with room for answers

    def blocks(self, children: Iterable[nodes.Node], level: int = 0) -> Iterator[Block]:
        for node in children:
            if isinstance(node, nodes.raw) and "text_html" in node["classes"]:  # a glued table
                yield re.sub(r"<(style|script).*?</\1>|\n\s*", "", node.astext(), flags=re.DOTALL)
            elif isinstance(node, nodes.Element) and not isinstance(node, LEFT_OUT):
                yield from self.block(node, level)

    def block(self, node: nodes.Element, level: int) -> Iterator[Block]:
        if "explorable" in node["classes"] or "tag_explorable" in node["classes"]:
            return
        if shows_code(node):
            yield Code(node["cell_index"])
            yield from map(self.caption, node.findall(nodes.caption))
        elif isinstance(node, nodes.section):
            number = number_of(self.env, self.docname, node)
            yield " ".join(filter(None, ["#" * (level + 1), number, inline(node[0])]))
            yield from self.blocks(node[1:], level + 1)
        elif isinstance(node, solution_node):
            if self.is_solved:
                yield from ["**Lösung**", *self.blocks(node[1:], level)]
        elif isinstance(node, nodes.Admonition | nodes.sidebar | nodes.topic):
            yield from self.box(node)
            if is_exercise_node(node) and not self.is_solved:
                yield Answer()
        elif node.tagname == "dropdown_main":  # sphinx-design's
            yield from folded(plain(node[0]), self.blocks(node[1:]))
        elif isinstance(node, nodes.image):
            yield picture(node)
        elif isinstance(node, nodes.caption):
            yield self.caption(node)
        elif isinstance(node, nodes.footnote):
            yield f"<sup>{node[0].astext()}</sup> " + " ".join(map(inline, node[1:]))
        elif node.tagname == "sd_tab_label" or "sd-card-title" in node["classes"]:
            yield f"**{inline(node)}**"
        elif isinstance(node, nodes.block_quote):
            yield from framed(self.blocks(node.children), quoted)
        elif isinstance(node, nodes.bullet_list | nodes.enumerated_list):
            yield from self.items(node)
        elif isinstance(node, nodes.table):
            yield from self.table(node)
        elif isinstance(node, nodes.math_block):
            yield self.equation(node)
        elif isinstance(node, nodes.literal_block):
            language = node.get("language", "default").replace("default", "python")
            language = "text" if "output" in node["classes"] else language
            yield f"```{language}\n{node.astext().rstrip()}\n```"
        elif isinstance(node, nodes.TextElement) and node.children:
            # A sentence that opens with "3." or "-" is no list.
            yield re.sub(r"^(\d+(?=[.)] )|(?=[-+] ))", r"\1\\", inline(node).strip())
        else:
            yield from self.blocks(node.children, level)

    def name(self, node: nodes.Element) -> str:
        """Such as "Abb. 3.4.2", or nothing for a node without a number."""
        number = number_of(self.env, self.docname, node)
        kind = self.env.domains["std"].get_enumerable_node_type(node)
        return self.env.config.numfig_format[kind] % number if number else ""

    def caption(self, node: nodes.Element) -> str:
        return f"{self.name(node.parent)}: {inline(node)}".removeprefix(": ")

    def box(self, node: nodes.Element) -> Iterator[Block]:
        titles = [child for child in node.children if isinstance(child, nodes.title)]
        body = self.blocks(child for child in node.children if child not in titles)
        if "dropdown" in node["classes"] and not is_exercise_node(node):
            yield from folded("".join(map(plain, titles)), body)
        else:
            title = self.name(node) + "".join(map(inline, titles))
            title = title or str(admonitionlabels.get(node.tagname, ""))
            yield from framed([title and f"**{title}**", *body], quoted)

    def items(self, node: nodes.Element) -> Iterator[Block]:
        for number, item in enumerate(node.children, node.get("start", 1)):
            marker = f"{number}. " if isinstance(node, nodes.enumerated_list) else "- "
            for block in joined(self.blocks(item.children)):
                is_text = isinstance(block, str)
                yield marker + indent(str(block), " " * len(marker)).lstrip() if is_text else block

    def table(self, node: nodes.table) -> Iterator[str]:
        yield from map(self.caption, node.findall(nodes.title))
        rows = [list(row.findall(nodes.entry)) for row in node.findall(nodes.row)]
        head, *body = [[" ".join(map(inline, cell.children)) for cell in row] for row in rows]
        rule = ["--:" if "text-right" in cell["classes"] else ":--" for cell in rows[0]]
        yield "\n".join(f"| {' | '.join(line)} |" for line in [head, rule, *body])

    def equation(self, node: nodes.math_block) -> str:
        formula = " ".join(node.astext().split())  # Jupyter would take a quote's ">" for maths
        if r"\\" in formula and not formula.startswith(r"\begin"):
            formula = rf"\begin{{aligned}} {formula} \end{{aligned}}"
        number = number_of(self.env, self.docname, node)
        return rf"$${formula} \tag{{{number}}}$$" if number else f"$${formula}$$"
