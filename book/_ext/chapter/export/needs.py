"""Which statements of the cells that a notebook leaves out are needed by those that it shows.

This follows the names that each statement reads, binds and changes, from the last cell backwards.
A call counts as a change if its result is thrown away, or if it is known to be one.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from chapter.export.cells import called, parse

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
CHANGES = re.compile(
    r"(partial_)?fit\w*|set\w*|pop\w*|append|extend|insert|update|add|remove|sort|shuffle"
    r"|seed|use|rc|chdir|\w*filter(warnings)?"
)
SAVES = re.compile(r"to_\w+|write\w*|save\w*|dump|mkdir|makedirs|touch|__magic__")
GENERATORS = {"default_rng", "RandomState", "Random", "iter"}  # any use changes what these make


def root(node: ast.AST) -> str:
    """The name at the start of `a.b[0]`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def reads(node: ast.AST, known: set[str]) -> Iterator[str]:
    """The names that a node uses before it has bound them. Adds to `known` those that it binds."""
    parts = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(id=name, ctx=ast.Store()):
            known.add(name)
        case ast.Name(id=name) | ast.AugAssign(target=ast.Name(id=name)) if name not in known:
            yield name
        case ast.Global(names=names):
            yield from names
        case ast.alias():
            known.add(node.asname or node.name.partition(".")[0])
        case ast.Call(func=ast.Name(id="__magic__"), args=[ast.Constant(value=str(line))]):
            yield from re.findall(r"\w+", line)
        case ast.Assign(value=first) | ast.For(iter=first) | ast.comprehension(iter=first):
            parts.sort(key=lambda part: part is not first)
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            known.add(node.name)
    if isinstance(node, COMPREHENSIONS):
        parts.sort(key=lambda part: not isinstance(part, ast.comprehension))
    if isinstance(node, (*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef)):
        known = set(known)
    for part in parts:
        yield from reads(part, known)
        if isinstance(part, ast.arguments):
            known |= {name.arg for name in ast.walk(part) if isinstance(name, ast.arg)}


def executed(node: ast.AST) -> Iterator[ast.AST]:
    """The node and its parts, without the bodies of functions."""
    yield node
    if not isinstance(node, FUNCTIONS):
        for part in ast.iter_child_nodes(node):
            yield from executed(part)


@dataclass
class Step:
    """A statement at a cell's top level."""

    cell: int
    lines: range
    reads: set[str]
    binds: set[str]  # whatever their earlier value was
    changes: set[str]
    has_effect: bool  # on files or on a library's state


class Names:
    """What the statements so far have made of the page's names."""

    def __init__(self) -> None:
        self.imported: set[str] = set()
        self.generators: set[str] = set()
        self.late: dict[str, set[str]] = {}  # what a function reads once it is called
        self.kin: dict[str, set[str]] = defaultdict(set)  # what changes with a name

    def step(self, cell: int, statement: ast.stmt, is_last: bool) -> Step:
        bound: set[str] = set()
        used = set(reads(statement, bound))
        while more := {name for function in used for name in self.late.get(function, ())} - used:
            used |= more
        changed, has_effect = used & self.generators, False
        for node in executed(statement):
            is_dropped = isinstance(node, ast.Expr) and not (is_last and node is statement)
            changed |= self.changed_by(node, is_dropped)
            has_effect |= isinstance(node, ast.Expr) and bool(SAVES.fullmatch(called(node)))
        changed |= {relative for name in changed for relative in self.kin[name]}
        has_effect |= bool(changed & self.imported)
        self.note(statement, bound, used)
        if isinstance(statement, ast.If | ast.Try | ast.While | ast.Match):  # may bind nothing
            bound, changed = set(), changed | bound
        first = min(part.lineno for part in [statement, *getattr(statement, "decorator_list", [])])
        lines = range(first - 1, statement.end_lineno or first)
        return Step(cell, lines, used, bound, changed, has_effect)

    def changed_by(self, node: ast.AST, is_dropped: bool) -> set[str]:
        match node:
            case (
                ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Subscript(ctx=ast.Store() | ast.Del())
            ):
                return {root(node)}
            case ast.Call(func=ast.Attribute(attr=method)) if CHANGES.fullmatch(method):
                # What a library's function returns is new: np.append(a, 1) changes nothing.
                return {root(node.func)} - self.imported
            case ast.Call() if any(keyword.arg == "inplace" for keyword in node.keywords):
                return {root(node.func)}
            case ast.Expr(value=ast.Call() as call) if CHANGES.fullmatch(called(call)):
                return {root(call.func), *map(root, call.args if called(call) == "shuffle" else [])}
            case ast.Expr(value=ast.Call(func=ast.Name(id=name)) as call) if name in self.late:
                touched = {*map(root, call.args), *self.late[name]}
                return touched - self.imported if is_dropped else set()
            case ast.Expr(value=ast.Call(func=ast.Attribute() as method)) if is_dropped:
                return {root(method)} - self.imported
        return set()

    def note(self, statement: ast.stmt, bound: set[str], used: set[str]) -> None:
        self.imported -= bound
        self.generators -= bound
        for name in bound:
            self.late.pop(name, None)
            self.kin[name] = set()
        match statement:
            case ast.Import() | ast.ImportFrom():
                self.imported |= bound
            case ast.FunctionDef() | ast.ClassDef() | ast.Assign(value=ast.Lambda()):
                self.late |= dict.fromkeys(bound, used)
            case ast.Assign(value=value) if called(value) in GENERATORS:
                self.generators |= bound
            case ast.Assign(value=value) if called(value) == "subplots":
                self.kin |= dict.fromkeys(bound, bound)
            case ast.Assign(value=value) if root(value):
                self.kin |= {name: {root(value)} for name in bound}


def needed_code(sources: dict[int, str], shown: Collection[int]) -> dict[int, str]:
    """For each cell that is not shown, the lines that must still run, if there are any."""
    seen, steps = Names(), []
    for cell, source in sources.items():
        body = parse(source).body
        steps += [seen.step(cell, statement, statement is body[-1]) for statement in body]
    last_shown = max(shown, default=-1)
    wanted: set[str] = set()
    kept: dict[int, set[int]] = defaultdict(set)
    for step in reversed(steps):
        is_needed = wanted & (step.binds | step.changes) or (
            (step.has_effect or "*" in step.binds) and step.cell < last_shown
        )
        if step.cell in shown or is_needed:
            wanted = (wanted - step.binds) | step.reads
            kept[step.cell].update(step.lines)
    return {
        cell: "\n".join(line for n, line in enumerate(source.split("\n")) if n in kept[cell])
        for cell, source in sources.items()
        if cell in kept and cell not in shown
    }
