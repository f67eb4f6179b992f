"""A cell's code without what only the book needs: its claims, and its calls of `glue`.

Cells are edited as text, so that comments and layout stay.
"""

import ast
import re
from collections.abc import Iterator

MAGIC = re.compile(r"^([ \t]*)[%!](.*)", re.MULTILINE)
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def parse(source: str) -> ast.Module:
    """IPython's `%` and `!` lines become calls. A cell in another language stays a text."""
    for text in (source, MAGIC.sub(lambda line: f"{line[1]}__magic__({line[2]!r})", source)):
        try:
            return ast.parse(text)
        except SyntaxError:
            continue
    whole = ast.parse(f"__magic__({source!r})")
    whole.body[0].end_lineno = source.count("\n") + 1
    return whole


def called(node: ast.AST) -> str:
    """The name of the function or method, if the node is a call."""
    if isinstance(node, ast.Expr):
        node = node.value
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", getattr(function, "id", ""))


def blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    for part in [node, *getattr(node, "handlers", []), *getattr(node, "cases", [])]:
        for name in ("body", "orelse", "finalbody"):
            if block := getattr(part, name, None):
                yield block


def is_for_the_book(statement: ast.stmt, is_open: bool) -> bool:
    """In an open cell, an assert without words is part of the lesson."""
    match statement:
        case ast.Assert():
            return not is_open or statement.msg is not None
        case ast.ImportFrom(module="myst_nb"):
            return True
        case ast.For() | ast.If():
            return all(is_for_the_book(s, is_open) for block in blocks(statement) for s in block)
    return not is_open and called(statement).startswith("assert_")


def edits(source: str, node: ast.AST, is_open: bool) -> Iterator[tuple[ast.stmt, str]]:
    """Statements in their order, each with what replaces it."""
    for block in blocks(node):
        is_emptied = all(is_for_the_book(statement, is_open) for statement in block)
        for statement in block:
            if is_for_the_book(statement, is_open):
                needed = is_emptied and statement is block[0] and not isinstance(node, ast.Module)
                yield statement, "pass" if needed else ""
            elif isinstance(statement, ast.Expr) and called(statement) == "glue":
                yield statement, unglued(source, statement.value, isinstance(node, ast.Module))
            elif not (is_open and isinstance(statement, SCOPES)):  # its asserts guard its input
                yield from edits(source, statement, is_open)


def unglued(source: str, call: ast.expr, is_top: bool) -> str:
    """`glue` comes with Sphinx, which a student does not have."""
    assert isinstance(call, ast.Call)
    arguments = dict(zip(["name", "variable", "display"], call.args, strict=False))
    arguments |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    if getattr(arguments.get("display"), "value", True) and "variable" in arguments:
        return f"display({ast.get_source_segment(source, arguments['variable'])})"
    return "" if is_top else "pass"


def for_students(source: str, is_open: bool) -> str:
    """The cell without its claims and its calls of `glue`."""
    if "assert" not in source and "glue" not in source:
        return source
    lines = source.encode().split(b"\n")  # columns count bytes
    changes = sorted(
        edits(source, parse(source), is_open), key=lambda e: (e[0].lineno, e[0].col_offset)
    )
    for statement, text in reversed(changes):
        first, last = statement.lineno - 1, statement.end_lineno or 0
        before, after = (
            lines[first][: statement.col_offset],
            lines[last - 1][statement.end_col_offset :],
        )
        if text or before.strip() or after.partition(b"#")[0].strip():
            lines[first:last] = [before + (text or "pass").encode() + after]
            continue
        while first and lines[first - 1].startswith(before + b"#"):  # a comment on the claim
            first -= 1
        del lines[first:last]
    return b"\n".join(lines).decode().strip("\n")
