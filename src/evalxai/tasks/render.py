"""A task's Markdown as HTML and as LaTeX. Inside maths, numbers may be written as in prose."""

import re
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin)
IN_MATHS = {r"(?<=\d),(?=\d)": "{,}", r"(?<!\\)%": r"\\%", "\N{NO-BREAK SPACE}": r"\\,", "−": "-"}
IN_TEXT = str.maketrans({
    **{sign: rf"\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", '"': r"\textquotedbl{}",
    "\N{NO-BREAK SPACE}": r"\,",
})  # fmt: skip
TABLE = {  # without a style on each cell, which would double the practice page
    "table_open": '<div class="scroller"><table class="table">',
    "table_close": "</table></div>",
    "th_open": "<th>",
    "td_open": "<td>",
}
AROUND = {
    "root": ("", ""),
    "inline": ("", ""),
    "paragraph": ("", "\n\n"),
    "softbreak": (" ", ""),
    "strong": (r"\textbf{", "}"),
    "em": (r"\emph{", "}"),
    "bullet_list": (r"\begin{itemize}", "\\end{itemize}\n\n"),
    "ordered_list": (r"\begin{enumerate}", "\\end{enumerate}\n\n"),
    "list_item": (r"\item{} ", ""),
    "th": (r"\textbf{", "}"),
    "td": ("{", "}"),
}


def _maths(source: str) -> str:
    for pattern, replacement in IN_MATHS.items():
        source = re.sub(pattern, replacement, source)
    return source.strip()


def _html_maths(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    source = escape(_maths(tokens[index].content), quote=False)
    if tokens[index].block:
        return rf'<div class="math">\[{source}\]</div>'
    return rf'<span class="math">\({source}\)</span>'


MARKDOWN.add_render_rule("math_inline", _html_maths)
MARKDOWN.add_render_rule("math_block", _html_maths)
for rule, tags in TABLE.items():
    MARKDOWN.add_render_rule(rule, lambda *_, tags=tags: tags)


def html(text: str) -> str:
    return MARKDOWN.render(text).strip()


@cache
def html_line(text: str) -> str:
    return MARKDOWN.renderInline(text)


def _latex(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text" | "code_inline":
            return node.content.translate(IN_TEXT)
        case "math_inline":
            return f"${_maths(node.content)}$"
        case "math_block":
            return f"\\formula{{{_maths(node.content)}}}\n\n"
        case "table":
            rows = [row for part in node.children for row in part.children]
            columns = ["r" if "right" in str(cell.attrs) else "l" for cell in rows[0].children]
            head, *body = (" & ".join(map(_latex, row.children)) + "\\\\\n" for row in rows)
            return f"\\data{{{''.join(columns)}}}{{{head}}}{{{''.join(body)}}}\n\n"
        case kind if kind in AROUND:
            return "".join(map(_latex, node.children)).join(AROUND[kind])
    raise ValueError(
        f"Eine Aufgabe besteht aus Absätzen, Listen, Tabellen und Formeln, nicht aus „{node.type}“."
    )


def latex(text: str) -> str:
    return _latex(SyntaxTreeNode(MARKDOWN.parse(text))).strip()
