"""One page: the program in it, and the page again with that program's result and its faults."""

import re
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path
from typing import Any

import nbformat
from markdown_it.renderer import RendererHTML
from myst_parser.config.main import merge_file_level
from myst_parser.parsers.mdit import create_md_parser
from nbformat import NotebookNode

from chapter.run.program import TAGS, Program, Result, Step
from chapter.run.roles import Roles
from chapter.run.sentences import line_of_sentence
from chapter.run.sources import LINES_PER_CELL, read_notebook

MISSING = "??"  # in place of a value, as in LaTeX
ANSI = re.compile(r"\x1b\[[0-9;]*m")


@dataclass
class Fault:
    """What is wrong in the cell at `position`, for the page's author."""

    position: int
    text: str


class Page:
    def __init__(self, path: Path, root: Path, env: Any) -> None:
        self.path, self.name = path, path.relative_to(root).as_posix()
        self.faults: list[Fault] = []
        try:
            self.text = path.read_text("utf-8-sig")
            self.notebook = read_notebook(path, self.text, env.myst_config)
            own = self.notebook.metadata.get("mystnb", {})
            is_off = own.pop("execution_mode", None) in ("off", False)
            self.settings = env.mystnb_config.copy(**own)
        except Exception as error:
            self.text, self.settings, is_off = f"# {path.stem}", env.mystnb_config, True
            self.notebook = read_notebook(path.with_suffix(".md"), self.text, env.myst_config)
            self.faults.append(Fault(0, f"{self.name}: Die Seite ist nicht lesbar. {error}"))
        self.is_excluded = is_off or any(map(path.match, self.settings.execution_excludepatterns))
        syntax = merge_file_level(env.myst_config, self.notebook.metadata, lambda *_: None)
        self.roles = Roles(create_md_parser(syntax, RendererHTML))

    @property
    def always_runs(self) -> bool:
        """A page that reproduces a printed output proves it anew in every build."""
        return any("expected_output" in cell.metadata for cell in self.notebook.cells)

    def program(self) -> Program | None:
        steps = [Step()]
        for cell in self.notebook.cells:
            if cell.cell_type == "code":
                steps.append(Step(cell.source, sorted(TAGS & {*cell.metadata.get("tags", [])})))
            steps[-1].expressions += self.roles.expressions(cell[self.prose(cell)])
        if self.is_excluded or steps == [Step()]:
            return None
        return Program(steps, self.settings.execution_timeout, self.settings.execution_allow_errors)

    @staticmethod
    def prose(cell: NotebookNode) -> str:
        return "metadata" if cell.cell_type == "code" else "source"

    def take(self, result: Result) -> None:
        """Put in the outputs and values, and note every fault. Cells not reached stay empty."""
        steps = iter(result.steps)
        step = next(steps, {})
        values = iter(step.get("values", []))
        for position, cell in enumerate(self.notebook.cells):
            if cell.cell_type == "code":
                step = next(steps, {})
                values = iter(step.get("values", []))
                cell.outputs = nbformat.from_dict(step.get("outputs", []))
                cell.execution_count = None
                cell.metadata.pop("execution", None)
                for claim in step.get("claims", []):
                    self.note_claim(position, **claim)
                if result.failure and step is result.steps[-1]:
                    self.note_failure(position, ANSI.sub("", result.failure))
                elif step:
                    self.check_stderr(position, cell)
                    self.check_printout(position, cell)
            self.fill(position, cell, values)
        if result.failure and len(result.steps) == 1:
            self.note(0, result.failure)

    def fill(self, position: int, cell: NotebookNode, values: Any) -> None:
        def value(expression: str) -> str:
            found: dict[str, str] = next(values, {})
            if "error" in found:
                role = f"{{eval}}`{expression}`"
                self.note(position, f"{role} {found['error']}", self.line_with(position, role))
            return found.get("text", MISSING)

        cell[self.prose(cell)] = self.roles.fill(cell[self.prose(cell)], value)

    def line_with(self, position: int, text: str) -> int:
        """The first line from a cell's start that holds the text's first line, or that start."""
        start = self.notebook.metadata.source_map[position]
        wanted = text.partition("\n")[0].strip()
        lines = enumerate(self.text.splitlines()[start:], start + 1)
        return next((number for number, line in lines if wanted in line), start + 1)

    def code_line(self, position: int, line: int) -> int:
        return self.line_with(position, self.notebook.cells[position].source) + line - 1

    def place(self, position: int, line: int | None = None) -> str:
        line = line or max(1, self.notebook.metadata.source_map[position])
        if self.path.suffix == ".ipynb":
            return (
                f"{self.name}, Zelle {line // LINES_PER_CELL}, Zeile {line % LINES_PER_CELL or 1}"
            )
        return f"{self.name}:{line}"

    def note(self, position: int, text: str, line: int | None = None) -> None:
        self.faults.append(Fault(position, f"{self.place(position, line)}: {text}"))

    def note_failure(self, position: int, failure: str) -> None:
        where = re.search(r"Cell In\[\d+\], line (\d+)", failure)
        self.note(position, failure, where and self.code_line(position, int(where[1])))

    def note_claim(self, position: int, line: int, test: str, words: str, found: list[str]) -> None:
        line = self.code_line(position, line)
        text = "Eine Aussage des Textes stimmt nicht" + (f": „{words}“" if words else ".")
        if sentence := line_of_sentence(words, self.notebook, self.text, line):
            text += f"\n    Der Satz steht in {self.place(position, sentence)}"
        self.note(position, "\n    ".join([text, f"assert {test}", *found]), line)

    def check_stderr(self, position: int, cell: NotebookNode) -> None:
        """MyST-NB would neither quote the message nor see that of a removed cell."""
        rule = cell.metadata.get("mystnb", {}).get("output_stderr", self.settings.output_stderr)
        if rule == "error" and "remove-stderr" not in cell.metadata.get("tags", []):
            for output in [o for o in cell.outputs if o.get("name") == "stderr"]:
                self.note(position, f"Die Zelle meldet ein Problem.\n{output.text.strip()}")
                cell.outputs.remove(output)
        # IPython shows the error of an object that fails to display itself, and carries on.
        may_fail = self.settings.execution_allow_errors
        if not (may_fail or "raises-exception" in cell.metadata.get("tags", [])):
            for output in (o for o in cell.outputs if o.output_type == "error"):
                details = ANSI.sub("", "\n".join(output.traceback))
                self.note(position, f"Eine Ausgabe lässt sich nicht zeigen.\n{details}")

    def check_printout(self, position: int, cell: NotebookNode) -> None:
        if "expected_output" not in cell.metadata:
            return
        file = self.path.with_name(cell.metadata.expected_output)
        expected = file.read_text("utf-8").split("\n") if file.exists() else []
        printed = "".join(output.get("text", "") for output in cell.outputs).split("\n")
        if lines := list(
            unified_diff(expected, printed, "gedruckt", "berechnet", n=0, lineterm="")
        ):
            command = f"evalxai praxis > {Path(self.name).with_name(file.name).as_posix()}"
            cure = f"Ist die Änderung gewollt, übernehmen Sie sie mit\n    {command}"
            self.note(
                position, "\n".join(["Die Ausgabe weicht von der gedruckten ab.", *lines, cure])
            )
