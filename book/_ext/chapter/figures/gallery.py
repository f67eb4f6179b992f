"""Show figures: each on its page with its downloads and citations, and all in the gallery."""

from itertools import groupby
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import jinja2
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from chapter.figures.catalogue import Catalogue
from chapter.figures.downloads import FOLDER


class gallery(nodes.General, nodes.Element):
    """Where the gallery goes, once all figures are known."""


class figure_html(nodes.General, nodes.Element):
    """Finished HTML. Unlike a raw node, it stays out of the search index."""


class Gallery(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [gallery()]


def write_html(translator: Any, node: figure_html) -> None:
    translator.body.append(node["html"])
    raise nodes.SkipNode


def pixels(svg: bytes) -> dict[str, int]:
    """The size that a browser gives the image, so that it can keep the space free."""
    parser: Any = ElementTree.XMLPullParser(["start"])
    parser.feed(svg[:1000])
    _, root = next(parser.read_events())
    points = {side: float(root.get(side).removesuffix("pt")) for side in ("width", "height")}
    return {side: round(length * 96 / 72) for side, length in points.items()}


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["pixels"] = pixels


def render(app: Sphinx, docname: str, macro: str, *arguments: Any) -> figure_html:
    folder = relative_uri(app.builder.get_target_uri(docname), FOLDER)
    macros = TEMPLATES.get_template("gallery.html").module
    return figure_html(html=str(getattr(macros, macro)(folder, *arguments)))


def show_figures(catalogue: Catalogue, app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "html":
        return
    for node in list(doctree.findall(nodes.figure)):
        if entry := catalogue.entries.get(next(iter(node["names"]), "")):
            figure = catalogue.complete(app, entry, node)
            image = next(node.findall(nodes.image))
            image.replace_self(render(app, docname, "image", figure))
            node += render(app, docname, "tools", figure)


def show_gallery(catalogue: Catalogue, app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for node in list(doctree.findall(gallery)):
        if app.builder.format == "html":
            pages = [
                (app.env.titles[page], app.builder.get_relative_uri(docname, page), list(entries))
                for page, entries in groupby(catalogue.entries.values(), lambda e: e.docname)
            ]
            node.replace_self(render(app, docname, "gallery", pages))
        else:
            node.replace_self(list_of_figures(catalogue))


def list_of_figures(catalogue: Catalogue) -> list[nodes.Node]:
    lines: list[nodes.Node] = []
    for entry in catalogue.entries.values():
        number = nodes.Text(entry.number)
        link = nodes.reference("", "", number, refuri=f"%{entry.docname}#{entry.label}")
        page = rf"\dotfill\pageref{{\detokenize{{{entry.docname}:{entry.label}}}}}"
        title = nodes.Text(f" {entry.title} ")
        lines.append(nodes.paragraph("", "", link, title, nodes.raw("", page, format="latex")))
    return lines


def add_assets(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if doctree and doctree.next_node(figure_html) is not None:
        app.add_css_file("figures.css")
        if doctree.next_node(nodes.figure) is not None:
            app.add_js_file("figures.js", loading_method="defer")
