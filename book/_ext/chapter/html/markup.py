"""HTML that is German and works by keyboard and without scripts: folds, tables and permalinks."""

from html import escape
from typing import Any

from docutils import nodes
from myst_nb.sphinx_ import HideCodeCellNode
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from chapter import order

DEEPENING = "Vertiefung: "  # a section whose heading starts like this is folded


class Translator(HTML5Translator):
    def add_permalink_ref(self, node: nodes.Element, title: str) -> None:
        """Sphinx's German catalogue has none of these titles."""
        if "dropdown" not in node["classes"]:  # in a summary, a link would catch the click
            super().add_permalink_ref(node, "Link zu dieser Stelle")

    def visit_title(self, node: nodes.Element) -> None:
        if node.parent.get("toctree"):  # Sphinx would make it a heading without a level
            self.body.append(f'<p class="caption">{self.encode(node.astext())}</p>')
            raise nodes.SkipNode
        super().visit_title(node)

    def visit_citation(self, node: nodes.Element) -> None:
        """Without docutils' roles: its list of "doc-biblioentry" is not a valid list."""
        self.body.append(self.starttag(node, "div", CLASS="citation"))

    def depart_citation(self, node: nodes.Element) -> None:
        self.body.append("</div>")

    def visit_table(self, node: nodes.Element) -> None:
        self.body.append('<div class="scroller">')
        super().visit_table(node)

    def depart_table(self, node: nodes.Element) -> None:
        super().depart_table(node)
        self.body.append("</div>")


def open_code_fold(self: Translator, node: nodes.Element) -> None:
    self.body.append(
        '<details class="code-fold"><summary>'
        f'<span class="closed">{escape(node["prompt_show"])}</span>'
        f'<span class="open">{escape(node["prompt_hide"])}</span></summary>'
    )


def close_code_fold(self: Translator, node: nodes.Element) -> None:
    self.body.append("</details>")


def html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def is_folded(node: nodes.Node) -> bool:
    """Whether the node is a box or a section that shows only its title until it is opened."""
    if isinstance(node, nodes.section):
        return node[0].astext().startswith(DEEPENING) and isinstance(node.parent, nodes.section)
    return (
        isinstance(node, nodes.Element)
        and isinstance(node, nodes.Admonition)
        and ("dropdown" in node["classes"])
    )


def release_takeaway(section: nodes.Element) -> None:
    """A closing takeaway box sums up the page, so it moves behind the fold."""
    last: Any = section
    while isinstance(last, nodes.section):
        kinds = (nodes.section, nodes.admonition, nodes.paragraph)
        last = next((node for node in reversed(last.children) if isinstance(node, kinds)), last[0])
    if "takeaway" in last["classes"]:
        last.parent.remove(last)
        section.parent.insert(section.parent.index(section) + 1, last)


def fold(box: nodes.Element) -> None:
    """Make the box's title the summary of a <details>. A link in it would catch the click."""
    title, *content = box.children
    for link in list(title.findall(nodes.reference)):
        link.parent.replace(link, link.children)
    if title.astext().startswith(DEEPENING):
        box["classes"].append("deepening")
    start = "<details open>" if "toggle-shown" in box["classes"] else "<details>"
    box[:] = [html(f"{start}<summary>"), title, html("</summary>"), *content, html("</details>")]


def fold_boxes(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "html":
        return
    for box in reversed([node for node in doctree.findall(nodes.Element) if is_folded(node)]):
        if isinstance(box, nodes.section):
            box["classes"].append("dropdown")
            release_takeaway(box)
        fold(box)


def setup(app: Sphinx) -> None:
    app.set_translator("html", Translator)
    app.add_node(HideCodeCellNode, override=True, html=(open_code_fold, close_code_fold))
    app.connect("doctree-resolved", fold_boxes, priority=order.FOLD)
