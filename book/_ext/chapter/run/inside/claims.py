"""Turn a cell's asserts into claims: a false one is noted with its values, and the cell goes on."""

import ast
import builtins
import sys
import textwrap
from contextlib import suppress
from typing import Any

REPLACEMENT = """\
try:
    if not ({test}):
        __false_claim__({line}, {test!r}, ({words}))
except Exception as __error__:
    __false_claim__({line}, {test!r}, {fixed_words!r}, __error__)
"""


class Claims(ast.NodeTransformer):
    def __init__(self) -> None:
        self.active = True
        self.false: dict[int, dict[str, Any]] = {}  # by line, so that a loop reports once
        vars(builtins)["__false_claim__"] = self.note

    def visit(self, node: ast.AST) -> Any:
        """In a function or under `try`, an assert is code that somebody may rely on."""
        is_code = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Try)
        return node if is_code or not self.active else super().visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        source = REPLACEMENT.format(
            test=ast.unparse(node.test),
            line=node.lineno,
            words=ast.unparse(node.msg) if node.msg else "''",
            fixed_words=node.msg.value if isinstance(node.msg, ast.Constant) else "",
        )
        replacement = ast.parse(source).body[0]
        for part in ast.walk(replacement):
            ast.copy_location(part, node)
        return replacement

    def note(self, line: int, test: str, words: object, error: Exception | None = None) -> None:
        if line not in self.false:
            frame = sys._getframe(1)
            found = values(ast.parse(f"({test})", mode="eval").body, frame.f_globals)
            found += [f"lässt sich nicht prüfen: {error!r}"] if error else []
            self.false[line] = {"line": line, "test": test, "words": str(words), "found": found}

    def take(self) -> list[dict[str, Any]]:
        false, self.false = self.false, {}
        return list(false.values())


def values(node: ast.AST, names: dict[str, Any]) -> list[str]:
    """The numbers behind a false test: the largest parts of it that are not themselves tests."""
    if isinstance(node, ast.Constant | ast.Lambda):
        return []
    if isinstance(node, ast.expr) and not isinstance(node, ast.GeneratorExp):
        with suppress(Exception):  # such as a comprehension's own variable
            value = eval(f"({ast.unparse(node)})", names)
            is_test = isinstance(value, bool) or getattr(value, "dtype", None) == "bool"
            if not (callable(value) or is_test or isinstance(value, type(sys))):
                return [f"{ast.unparse(node)} = {shortened(value)}"]
            if is_test and isinstance(node, ast.Name):
                return [f"{node.id} = {shortened(value)}"]
    found = (line for part in ast.iter_child_nodes(node) for line in values(part, names))
    return list(dict.fromkeys(found))


def shortened(value: object) -> str:
    return textwrap.shorten(repr(value) if isinstance(value, str) else str(value), 240)
