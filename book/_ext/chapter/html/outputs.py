"""Cell outputs in the theme's terms: a folded output is not "Code", and a wide one scrolls."""

from base64 import b64encode
from typing import Any

from docutils import nodes
from myst_nb.core.render import get_mime_priority
from myst_nb.ext.glue.crossref import read_glue_cache
from myst_nb.ext.glue.utils import PendingGlueReference
from myst_nb.sphinx_ import HideCodeCellNode
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform


class PastePictures(SphinxPostTransform):
    """For a picture glued on another page, MyST-NB would name a file that it does not write."""

    default_priority = 4  # before it tries

    def run(self, **_: Any) -> None:
        folder = self.env.mystnb_config.output_folder  # type: ignore[attr-defined]
        preferred = get_mime_priority(self.app.builder.name, [])
        for node in list(self.document.findall(PendingGlueReference)):
            data = read_glue_cache(folder, node.refdoc).get(node.key, {}).get("data", {})
            kind = next((kind for kind in preferred if kind in data), "")
            if node.gtype != "text" and kind.startswith(("image/", "application/pdf")):
                content = b64encode(data[kind].encode()).decode() if "svg" in kind else data[kind]
                uri = f"data:{kind};base64,{content}"
                node.replace_self(nodes.image(uri=uri, candidates={"?": uri}, alt=node.key))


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
    app.add_post_transform(PastePictures)
    app.connect("doctree-resolved", fit_outputs)
