"""Find the sentence that a claim quotes."""

import re

from nbformat import NotebookNode

UNSPOKEN = re.compile(
    r"\{eval\}`[^`]+`|\{[\w:]+\}(?=`)|<[\w -]+>(?=`)"
)  # of a role, all but its words


def blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


def line_of_sentence(words: str, notebook: NotebookNode, text: str, near: int) -> int | None:
    """Where the words stand outside the code, markup aside. "…" stands for anything."""
    parts = [r"[\W_]+".join(re.findall(r"[^\W_]+", part)) for part in words.split("…")]
    if not any(parts):
        return None
    pattern = re.compile(".{0,600}?".join(filter(None, parts)), re.DOTALL | re.IGNORECASE)
    if text.lstrip().startswith("{"):  # an .ipynb, whose lines count from each cell's start
        starts = zip(notebook.cells, notebook.metadata.source_map, strict=True)
        pieces = [(cell.source, start) for cell, start in starts if cell.cell_type == "markdown"]
    else:
        for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
            text = text.replace(cell.source, "\n" * cell.source.count("\n"), 1)
        pieces = [(text, 0)]
    lines = [
        start + 1 + piece.count("\n", 0, match.start())
        for piece, start in pieces
        for match in pattern.finditer(UNSPOKEN.sub(blank, piece))
    ]
    return min(lines, key=lambda line: abs(line - near), default=None)
