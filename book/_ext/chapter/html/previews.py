"""For each page, the pieces that previews.js shows beside a link to them."""

import json
from copy import deepcopy
from typing import Any

import lxml.html
from lxml.html import HtmlElement
from sphinx.application import Sphinx

from chapter import order
from chapter.html.written import classes, is_prose, parse, write_script

FOLDER = "_previews"
TARGETS = (
    "(.//figure | .//table | .//div[span[@class='eqno']] | .//div[@class='citation']"
    " | .//dl[contains(@class, 'glossary')]/dt)[@id]"
)
LEFT_OUT = ("headerlink", "figure-tools", "backrefs", "fn-bracket")


def piece(target: HtmlElement) -> str:
    parts = [target, *target.xpath("following-sibling::dd[1]")] if target.tag == "dt" else [target]
    box = lxml.html.Element("dl" if target.tag == "dt" else "div")
    box.extend(deepcopy(part) for part in parts)
    for element in box.xpath(".//*"):
        element.attrib.pop("id", None)
        if classes(element).intersection(LEFT_OUT):
            element.drop_tree()
    return lxml.html.tostring(box, encoding="unicode")


def write_pieces(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if not is_prose(app, page):
        return
    pieces = {}
    for target in parse(context["body"]).xpath(TARGETS):
        pieces[target.get("id")] = piece(target)
        # Sphinx writes an element's further labels as empty spans at its start.
        pieces |= dict.fromkeys(target.xpath("span[not(node())]/@id"), pieces[target.get("id")])
    write_script(app, f"{FOLDER}/{page}.js", "Previews.add", pieces)


def add_script(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    """A page without formulas of its own loads MathJax only when a preview has one."""
    if is_prose(app, page):
        mathjax = {"path": app.config.mathjax_path, "settings": app.config.mathjax3_config}
        attributes: dict[str, Any] = {"data-mathjax": json.dumps(mathjax, sort_keys=True)}
        app.add_js_file("previews.js", loading_method="defer", **attributes)


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", add_script)
    app.connect("html-page-context", write_pieces, priority=order.FOLD)
