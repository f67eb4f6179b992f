"""A caption as plain text and as LaTeX that needs none of Sphinx's macros."""

import re
import unicodedata
from collections.abc import Sequence
from xml.etree import ElementTree

from docutils import nodes
from docutils.utils.math import MathError
from docutils.utils.math.latex2mathml import tex2mathml
from docutils.utils.math.unichar2tex import uni2tex_table

# A full stop after a single letter or a common abbreviation ends no sentence.
SENTENCE_END = re.compile(r"(?<!\b[^\W\d])(?<!\bvs)(?<!\bca)(?<!\bbzw)[.!?](?=\s+[A-ZÄÖÜ„]|\s*$)")

# These work under pdfLaTeX and XeLaTeX, in any font encoding, with or without babel.
TEX = {character: "\\" + character for character in "&%$#_"} | {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",  # BibTeX would count the brace of \{
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "„": ",,",
    "“": "``",
    "»": ",,",
    "«": "``",
    "‚": ",",
    "‘": "`",
    "–": "--",
    "…": r"\dots{}",
    "\N{NO-BREAK SPACE}": "~",
    "\N{THIN SPACE}": r"\,",
    "\N{NARROW NO-BREAK SPACE}": r"\,",
}
COMMANDS = {"strong": "textbf", "emphasis": "emph", "literal": "texttt"}
SCRIPTS = {"<sub>": "textsubscript", "<super>": "textsuperscript"}
LOWERED = dict(zip("0123456789+−aeijkmnptx", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑᵢⱼₖₘₙₚₜₓ", strict=True))
RAISED = dict(zip("0123456789+−ikmn′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱᵏᵐⁿ′", strict=True))
ACCENTS = dict(zip("^ˆ¯ˉ‾_~˜", "\u0302\u0302\u0304\u0304\u0304\u0304\u0303\u0303", strict=True))
RELATIONS = set("=<>≤≥≈≠→∈")


def title_of(caption: nodes.Element) -> list[nodes.Node]:
    """The bold opening, or else the first sentence."""
    parts = [part for part in caption.children if part.astext()]
    if isinstance(parts[0], nodes.strong):
        return parts[0].children
    for position, part in enumerate(parts):
        if isinstance(part, nodes.Text) and (end := SENTENCE_END.search(part)):
            return [*parts[:position], nodes.Text(part[: end.end()])]
    return parts


def as_text(parts: Sequence[nodes.Node]) -> str:
    def convert(node: nodes.Node) -> str:
        if isinstance(node, nodes.math):
            return formula_as_text(node.astext())
        return node.astext() if isinstance(node, nodes.Text) else as_text(node.children)

    return re.sub(r"[ \n]+", " ", "".join(map(convert, parts)))


def as_tex(parts: Sequence[nodes.Node]) -> str:
    def convert(node: nodes.Node) -> str:
        if isinstance(node, nodes.math):
            return "$" + "".join(c if c.isascii() else escape(c) for c in node.astext()) + "$"
        if isinstance(node, nodes.Text):
            return escape(node.astext())
        command = COMMANDS.get(type(node).__name__)
        return rf"\{command}{{{as_tex(node.children)}}}" if command else as_tex(node.children)

    return re.sub(r"[ \n]+", " ", "".join(map(convert, parts)))


def escape(text: str) -> str:
    """Text as LaTeX. Latin letters with accents stay as they are."""

    def convert(character: str) -> str:
        if character in TEX:
            return TEX[character]
        if command := SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0]):
            return rf"\{command}{{{escape(unicodedata.normalize('NFKC', character))}}}"
        if ord(character) > 0x17F and (symbol := uni2tex_table.get(ord(character))):
            return rf"\ensuremath{{{symbol.strip()}}}"
        return character

    return re.sub("(?<=[?!])`", "{}`", "".join(map(convert, text)))  # TeX sets ?` as ¿


def formula_as_text(formula: str) -> str:
    r"""`\phi_1 \le \frac{1}{2}` becomes `ϕ₁ ≤ 1/2`. What docutils cannot read stays TeX."""
    try:
        return _flatten(ElementTree.fromstring(tex2mathml(formula))).strip()
    except MathError:
        return f"${formula}$"


def _flatten(element: ElementTree.Element) -> str:
    def grouped(text: str) -> str:
        return text if len(text) == 1 or re.fullmatch(r"[\w,]+", text) else f"({text.strip()})"

    def script(text: str, letters: dict[str, str], sign: str) -> str:
        small = set(text) <= set(letters)
        return "".join(letters[c] for c in text) if small else sign + grouped(text)

    text = element.text or ""
    match element.tag.partition("}")[2], [_flatten(child) for child in element]:
        case "mfrac", [above, below]:
            return f"{grouped(above)}/{grouped(below)}"
        case "msqrt", parts:
            return "√" + grouped("".join(parts))
        case "mover", [base, accent] if accent in ACCENTS:
            return base + ACCENTS[accent]
        case "msub" | "munder", [base, index]:
            return base + script(index, LOWERED, "_")
        case "msup" | "mover", [base, power]:
            return base + script(power, RAISED, "^")
        case "msubsup" | "munderover", [base, index, power]:
            return base + script(index, LOWERED, "_") + script(power, RAISED, "^")
        case "mspace", _:
            return "\N{NO-BREAK SPACE}"
        case _, []:
            return f" {text} " if text in RELATIONS else text.replace("\u2061", " ")
        case _, parts:
            return "".join(parts)
    raise AssertionError  # every element matches above
