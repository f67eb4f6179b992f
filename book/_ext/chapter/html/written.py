"""Read a page's finished HTML, in which every number and link is as the reader will see it."""

import json
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import lxml.html
from docutils.utils.math import tex2unichar
from lxml.html import HtmlElement
from sphinx.application import Sphinx

SYMBOLS = tex2unichar.mathalpha | tex2unichar.mathbin | tex2unichar.mathrel | tex2unichar.mathord
LONGEST_FORMULA = 40


def is_prose(app: Sphinx, docname: str) -> bool:
    """Whether this is a page of the book, being written for a browser."""
    is_page = app.builder.format == "html" and docname in app.env.found_docs
    return is_page and "deck" not in app.env.metadata[docname]


@lru_cache(maxsize=1)
def parse(body: str) -> HtmlElement:
    """Several features share the result, so none may change it."""
    return lxml.html.fragment_fromstring(body, create_parent="article")


def classes(element: HtmlElement) -> set[str]:
    return set(element.get("class", "").split())


def plain_formula(tex: str) -> str:
    r"""`\(t = 0{,}5\)` as "t = 0,5". One that a line of text cannot hold becomes "…"."""
    text = re.sub(r"^\\\(|\\\)$|\\(?:text|mathrm|operatorname|left|right)\b", "", tex.strip())
    text = re.sub(r"\\([A-Za-z]+)", lambda command: SYMBOLS.get(command[1], command[0]), text)
    text = re.sub(r"[{}_]|\\(?=%)", "", re.sub(r"\\[,; ]", " ", text)).replace("^2", "²")
    return "…" if re.search(r"[\\^]", text) or len(text) > LONGEST_FORMULA else text


def plain_text(element: HtmlElement) -> str:
    def pieces(node: HtmlElement) -> str:
        if not isinstance(node.tag, str) or "headerlink" in classes(node):
            return ""
        if "math" in classes(node):
            return plain_formula(node.text_content())
        text = (node.text or "") + "".join(pieces(child) + (child.tail or "") for child in node)
        return f"{text} · " if node.tag in ("td", "th") and text.strip() else text

    return " ".join(pieces(element).split()).removesuffix(" ·")


def write_script(app: Sphinx, path: str, function: str, *arguments: Any) -> None:
    """Data as a script that calls `function`: from file://, a page can load nothing else."""
    file = Path(app.outdir, path)
    file.parent.mkdir(parents=True, exist_ok=True)
    data = json.dumps(arguments, ensure_ascii=False, separators=(",", ":"))
    file.write_text(f"{function}(...{data});\n", "utf-8", newline="\n")
