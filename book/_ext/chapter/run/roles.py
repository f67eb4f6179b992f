"""Find a text's `{eval}` roles and fill them in, as TeX where MyST would set a formula."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

ROLE = re.compile(r"\{eval\}`([^`]+)`")
MARK = re.compile(r"EVAL(\d+)LAVE")
AS_TEX = str.maketrans({",": "{,}", "%": r"\%", "\N{NO-BREAK SPACE}": r"\,", "−": "-"})
CODE_DIRECTIVES = ("code", "code-block", "sourcecode")


def places(parser: MarkdownIt, tokens: list[Token]) -> Iterator[tuple[str, str]]:
    """The pieces of a text that are "maths" or "code"."""
    for token in tokens:
        directive = re.match(r"\{([^}]+)\}(.*)", token.info.strip())
        name = directive[1] if directive else token.meta.get("name")
        if token.type.startswith(("math", "amsmath")) or name == "math":
            yield "maths", token.info + token.content
        elif token.type in ("fence", "code_inline") and name in (None, *CODE_DIRECTIVES):
            yield "code", token.content
        elif token.type in ("fence", "colon_fence"):
            title = directive[2] if directive else ""
            yield from places(
                parser, parser.parseInline(title) + parser.parse(f"\n{token.content}")
            )
        else:
            yield from places(parser, token.children or [])


class Roles:
    def __init__(self, parser: MarkdownIt) -> None:
        self.parser = parser
        self.known: dict[str, dict[int, str]] = {}

    def kinds(self, text: str) -> dict[int, str]:
        """A role's backticks would confuse the parser, so it sees a plain word in its place."""
        if text not in self.known:
            marked = ROLE.sub(lambda role: f"EVAL{role.start()}LAVE", text)
            pieces = places(self.parser, self.parser.parse(marked))
            self.known[text] = {int(n): kind for kind, part in pieces for n in MARK.findall(part)}
        return self.known[text]

    def fill(self, content: Any, value: Callable[[str], str]) -> Any:
        """Replace the roles in a text, or in the texts of a cell's metadata, in their order."""
        if isinstance(content, dict):
            return type(content)({key: self.fill(part, value) for key, part in content.items()})
        if not isinstance(content, str):
            return content

        def replace(role: re.Match[str]) -> str:
            kind = self.kinds(content).get(role.start())
            if kind == "code":
                return role[0]
            text = value(" ".join(role[1].splitlines()).strip())
            return text.translate(AS_TEX) if kind == "maths" else text

        return ROLE.sub(replace, content)

    def expressions(self, content: Any) -> list[str]:
        found: list[str] = []

        def note(expression: str) -> str:
            found.append(expression)
            return ""

        self.fill(content, note)
        return found
