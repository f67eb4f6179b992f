"""What an exam takes from the book's pages: the names of passages, and the self-test."""

import re
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin

SELF_TEST = "zusammenfassung.md"
HEADING = re.compile(r"^\((\S+)\)=\n+(#+) (.+)", re.MULTILINE)
CELL_OPTIONS = re.compile(r"\A(---\n.*?\n---\n|(:[^\n]*\n)+)", re.DOTALL)
ROLE = re.compile(r"\{([\w:]+)\}`([^`]+)`")
CHOICE = re.compile(r"^[-*+] \[([ x])\] ", re.MULTILINE)


class Choice(NamedTuple):
    text: str
    reason: str
    right: bool


class Question(NamedTuple):
    text: str
    choices: list[Choice]


class Book:
    def __init__(self, folder: Path) -> None:
        self.folder, self.passages = folder, {}
        for page in folder.glob("*.md"):
            title = ""
            for label, level, heading in HEADING.findall(page.read_text("utf-8-sig")):
                title = heading if level == "#" else title
                self.passages[label] = f"„{heading}“" + (
                    f" in „{title}“" * (title not in ("", heading))
                )

    def passage(self, label: str) -> str:
        if label not in self.passages:
            raise ValueError(f"Im Buch gibt es keine Überschrift mit der Marke „{label}“.")
        return self.passages[label]

    def self_test(self) -> list[Question]:
        """Runs the page's cells, since its questions hold computed numbers."""
        page, questions = self.folder / SELF_TEST, []
        namespace: dict[str, Any] = {}

        def fill(role: re.Match[str]) -> str:
            name, content = role[1], " ".join(role[2].split())
            if name == "eval":
                return str(eval(content, namespace))
            text, _, target = content.rstrip(">").partition(" <")
            if name == "numref" or (name == "ref" and not target):
                return self.passage(target or text)
            return text

        with chdir(self.folder), redirect_stdout(StringIO()):
            for block in MarkdownIt().use(colon_fence_plugin).parse(page.read_text("utf-8-sig")):
                if block.info.startswith("{code-cell}"):
                    try:
                        exec(CELL_OPTIONS.sub("", block.content), namespace)
                    except AssertionError as claim:
                        raise ValueError(f"{page}: Eine Aussage stimmt nicht: {claim}") from claim
                elif block.info.startswith("{question}"):
                    questions.append(_question(ROLE.sub(fill, block.content)))
        return questions


def _question(source: str) -> Question:
    text, *parts = CHOICE.split(source)
    items = [item.split("\n\n", 1) for item in parts[1::2]]
    marked = zip(parts[::2], items, strict=True)
    return Question(text, [Choice(c, dedent(reason), mark == "x") for mark, (c, reason) in marked])
