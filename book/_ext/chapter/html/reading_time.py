"""State under each numbered page's title how long it takes to study."""

import re
from collections import Counter
from typing import Any

from lxml.html import HtmlElement
from sphinx.application import Sphinx

from chapter import order
from chapter.html.written import classes, is_prose, parse

# Estimates for a first, careful reading; docs/interface.md repeats them.
MINUTES = {
    "word": 1 / 130,
    "figure": 1,
    "table": 0.5,
    "formula": 0.5,
    "line of code": 1 / 12,
    "explorable": 3,
}
UNREAD = {"headerlink", "figure-tools", "notebook-link", "reading-time", "stand-in"}


def tally(element: HtmlElement, deepening: bool = False) -> Counter[str]:
    """What there is to read with all folds closed, or with those of a "Vertiefung" open."""
    own = classes(element)
    if not isinstance(element.tag, str) or element.tag in ("script", "style") or own & UNREAD:
        return Counter()
    if element.tag == "details" and not (deepening and "deepening" in classes(element.getparent())):
        return Counter()
    if "text_html" in own:  # a cell's output, such as a DataFrame
        return Counter(["table"])
    if element.tag == "pre":
        return Counter({"line of code": len(re.findall(r"\S.*", element.text_content()))})
    if "math" in own:
        return Counter(["formula" if element.tag == "div" else "word"])
    text = " ".join([element.text or "", *(child.tail or "" for child in element)])
    counts = Counter({"word": len(re.findall(r"\S*\w\S*", text))})
    counts.update({element.tag, *own} & {"figure", "table", "explorable"})
    for child in element:
        counts.update(tally(child, deepening))
    return counts


def minutes(page: HtmlElement, deepening: bool = False) -> int:
    return max(1, round(sum(MINUTES[kind] * n for kind, n in tally(page, deepening).items())))


def state_time(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if not is_prose(app, page) or page not in app.env.toc_secnumbers:
        return
    article = parse(context["body"])
    short, whole = minutes(article), minutes(article, deepening=True)
    text = f"Lesezeit etwa {short}\xa0Min." + (f", mit Vertiefung {whole}" if whole > short else "")
    line = f'</h1>\n<p class="reading-time">{text}</p>'
    context["body"] = context["body"].replace("</h1>", line, 1)


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", state_time, priority=order.FOLD)
