"""Cell outputs in the theme's terms: a folded output is not "Code", and a wide one scrolls."""

from docutils import nodes
from myst_nb.sphinx_ import HideCodeCellNode
from sphinx.application import Sphinx


def fit_outputs(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "html":
        return
    for fold in doctree.findall(HideCodeCellNode):
        if "above-input" not in fold["classes"]:
            for prompt in ("prompt_show", "prompt_hide"):
                fold[prompt] = fold[prompt].replace("Code", "Ausgabe")
    for output in doctree.findall(nodes.raw):
        if "text_html" in output["classes"] and not isinstance(output.parent, nodes.TextElement):
            output["classes"].append("scroller")


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", fit_outputs)
