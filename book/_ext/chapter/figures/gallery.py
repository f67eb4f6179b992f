"""Show figures: each on its page with its downloads and citations, and all in the gallery."""

import re
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from chapter.figures.captions import as_tex, as_text
from chapter.figures.catalogue import Catalogue, label_of
from chapter.figures.citation import Figure
from chapter.figures.downloads import FOLDER, write_own_files
from chapter.figures.pictures import FOR_BROWSER, best, pixels


class gallery(nodes.General, nodes.Element):
    """Where the gallery goes, once all figures are known."""


class figure_html(nodes.General, nodes.Element):
    """Finished HTML. Unlike a raw node, it stays out of the search index."""


class Gallery(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.metadata[self.env.docname]["gallery"] = True
        return [gallery()]


def write_html(translator: Any, node: figure_html) -> None:
    translator.body.append(node["html"])
    raise nodes.SkipNode


def shown(figure: Figure) -> str:
    return best(figure.files, FOR_BROWSER)


def size(figure: Figure) -> dict[str, int]:
    return pixels(shown(figure), figure.files[shown(figure)])


def style(image: nodes.image, figure: Figure) -> str | None:
    """The size that the author asks for. The picture keeps its proportions."""
    natural = size(figure)
    width, height = (re.sub(r"(?<=\d)$", "px", image.get(side, "")) for side in ("width", "height"))
    if not width and len(natural) == 2 and (height or "scale" in image):
        ratio = natural["width"] / natural["height"]
        width = f"{height or str(natural['height']) + 'px'} * {ratio:.4f}"
    return f"width: calc({width} * {image.get('scale', 100) / 100})" if width else None


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(shown=shown, size=size)


def render(app: Sphinx, docname: str, macro: str, *arguments: Any) -> figure_html:
    folder = relative_uri(app.builder.get_target_uri(docname), FOLDER)
    macros = TEMPLATES.get_template("gallery.html").module
    return figure_html(html=str(getattr(macros, macro)(folder, *arguments)))


def show_figures(catalogue: Catalogue, app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "html":
        return
    for node in list(doctree.findall(nodes.figure)):
        if figure := catalogue.figures.get(label_of(node)):
            caption = next(node.findall(nodes.caption)).children
            figure.caption, figure.caption_tex = as_text(caption), as_tex(caption)
            write_own_files(app, figure)
            image = next(node.findall(nodes.image))
            picture = render(app, docname, "picture", figure, figure.alt, style(image, figure))
            image.parent.replace(image, picture)
            node += render(app, docname, "tools", figure)


def show_gallery(catalogue: Catalogue, app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for node in list(doctree.findall(gallery)):
        if app.builder.format == "html":
            pages = [
                (app.env.titles[page], app.builder.get_relative_uri(docname, page), list(figures))
                for page, figures in groupby(catalogue.figures.values(), lambda f: f.docname)
            ]
            node.replace_self(render(app, docname, "gallery", pages))
        else:
            node.replace_self(list_of_figures(catalogue))


def contents(catalogue: Catalogue, env: BuildEnvironment) -> dict[str, object]:
    cards = [(f.link, f.number, f.keywords, list(f.files)) for f in catalogue.figures.values()]
    return {docname: cards for docname, data in env.metadata.items() if "gallery" in data}


def list_of_figures(catalogue: Catalogue) -> list[nodes.Node]:
    lines: list[nodes.Node] = []
    for figure in catalogue.figures.values():
        number = nodes.Text(figure.number)
        link = nodes.reference("", "", number, refuri=f"%{figure.docname}#{figure.label}")
        page = rf"\dotfill\pageref{{\detokenize{{{figure.docname}:{figure.label}}}}}"
        title = nodes.Text(f" {figure.title} ")
        lines.append(nodes.paragraph("", "", link, title, nodes.raw("", page, format="latex")))
    return lines


def add_assets(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if doctree and doctree.next_node(figure_html) is not None:
        app.add_css_file("figures.css")
        app.add_js_file("figures.js", loading_method="defer")
