"""Have ruff check the code of the pages named, or of all. Each page is one notebook to it."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
import nbformat
from nbformat import v4

ROOT = Path(__file__).parents[1]
EVAL = re.compile(r"\{eval\}`([^`]+)`")
RUFF = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select", "E,F,B"]
# A claim quotes its sentence on one line, however long.
RUFF += ["--ignore", "E501", "--target-version", "py311", "--output-format", "json"]


def texts(metadata: object) -> Iterator[str]:
    if isinstance(metadata, dict):
        yield from (text for value in metadata.values() for text in texts(value))
    elif isinstance(metadata, str):
        yield metadata


def code_of(page: Path) -> Iterator[str]:
    """The page's cells. Each `{eval}` is one too, so that its names count as used."""
    for cell in jupytext.read(page, fmt="md:myst" if page.suffix == ".md" else None).cells:
        is_code = cell.cell_type == "code"
        if is_code:
            yield cell.source
        for text in texts(cell.metadata) if is_code else [cell.source]:
            yield from (
                " ".join(expression.split("\n")).strip() for expression in EVAL.findall(text)
            )


def findings(pages: list[Path]) -> Iterator[str]:
    cells = [list(code_of(page)) for page in pages]
    with TemporaryDirectory() as folder:
        for number, sources in enumerate(cells):
            notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])
            nbformat.write(notebook, Path(folder, f"{number}.ipynb"))
        result = subprocess.run([*RUFF, "--exit-zero", folder], stdout=subprocess.PIPE, check=True)
    for fault in json.loads(result.stdout):
        number = int(Path(fault["filename"]).stem)
        source = cells[number][fault["cell"] - 1]
        text = pages[number].read_text("utf-8")
        line = text[: max(text.find(source), 0)].count("\n") + fault["location"]["row"]
        yield f"{pages[number]}:{line}: {fault['code']} {fault['message']}"


if __name__ == "__main__":
    every = [*ROOT.glob("book/[!_]*.md"), *ROOT.glob("book/*.ipynb")]
    sys.exit("\n".join(findings([*map(Path, sys.argv[1:])] or sorted(every))) or 0)
