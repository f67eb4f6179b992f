"""Time builds and the preview beside stock Jupyter Book, which caches the same notebooks.

Usage: python benchmarks/builds.py [--rounds N] [--page NAME]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import nbformat
from timing import ROOT, measure
from websockets.sync.client import connect

JUPYTER_BOOK = Path(sys.executable).with_name("jupyter-book")
STOCK = "title: Stock\nexecute: {execute_notebooks: cache, timeout: 600}\n"
EDITS = {"sentence": nbformat.v4.new_markdown_cell, "cell": nbformat.v4.new_code_cell}
numbers = count(7_000_000)


def build(folder: Path, *, clean: bool = False, watch: bool = False) -> float:
    if clean:
        shutil.rmtree(folder / "_build", ignore_errors=True)
    return measure(JUPYTER_BOOK, "build", "-q", folder, watch=watch)


def stock_book(ours: Path, folder: Path) -> None:
    """The notebooks that the site offers, as the pages of a book with default settings."""
    folder.mkdir()
    for notebook in (ours / "_build" / "html" / "notebooks").glob("*.ipynb"):
        shutil.copy(notebook, folder)
    chapters = [{"file": f.stem} for f in sorted(folder.glob("*.ipynb")) if f.stem != "index"]
    toc = {"format": "jb-book", "root": "index", "chapters": chapters}
    (folder / "_toc.yml").write_text(json.dumps(toc))
    (folder / "_config.yml").write_text(STOCK)


def edit(page: Path, kind: str) -> str:
    """Add a sentence or a cell, and return a text that the built page must then show."""
    number = next(numbers)
    text = f"Satz {number}." if kind == "sentence" else f"print({number - 1} + 1)"
    if page.suffix == ".ipynb":
        notebook = nbformat.read(page, 4)
        notebook.cells.append(EDITS[kind](text))
        nbformat.write(notebook, page)
    else:
        addition = text if kind == "sentence" else f"```{{code-cell}}\n{text}\n```"
        page.write_text(f"{page.read_text('utf-8')}\n{addition}\n", "utf-8")
    return str(number)


def preview(folder: Path, name: str) -> Iterator[tuple[str, float]]:
    """From a save until the browser is told to reload and has fetched the page with the change."""
    command = [sys.executable, "-m", "evalxai", "preview", "--port", "0"]
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline().split()[1].rstrip("/")
        try:
            with connect(f"ws{address[4:]}/_vorschau", origin=address, proxy=None) as browser:
                while json.loads(browser.recv())["busy"]:
                    pass
                yield "preview, start after a build", time.perf_counter() - start
                for kind in EDITS:
                    start = time.perf_counter()
                    expected = edit(folder / "book" / f"{name}.md", kind).encode()
                    while json.loads(browser.recv())["busy"]:
                        pass
                    if expected not in urlopen(f"{address}/book/{name}.html").read():
                        sys.exit(f"the preview does not show the new {kind}")
                    yield f"preview, {kind}", time.perf_counter() - start
        finally:
            server.terminate()


def one_round(ours: Path, stock: Path, name: str) -> Iterator[tuple[str, float]]:
    yield "clean build", build(ours, clean=True)
    edit(ours / "book" / f"{name}.md", "sentence")
    yield "build, sentence", build(ours)
    yield from preview(ours, name)
    yield "stock, clean build", build(stock, clean=True)
    for kind in EDITS:
        edit(stock / f"{name}.ipynb", kind)
        yield f"stock, {kind}", build(stock)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--page", default="shapley")
    options = parser.parse_args()
    # Stock Jupyter Book looks for its kernel's Python on PATH.
    os.environ["PATH"] = f"{JUPYTER_BOOK.parent}{os.pathsep}{os.environ['PATH']}"
    times = defaultdict(list)
    with TemporaryDirectory() as scratch:
        ours, stock = Path(scratch, "ours"), Path(scratch, "stock")
        shutil.copytree(ROOT, ours, ignore=shutil.ignore_patterns(".*", "_build"))
        peak = build(ours, watch=True)
        stock_book(ours, stock)
        for _ in range(options.rounds):
            for work, seconds in one_round(ours, stock, options.page):
                times[work].append(seconds)
    seconds = {work: median(values) for work, values in times.items()}
    for work, value in seconds.items():
        baseline = seconds.get(f"stock, {work.removeprefix('preview, ')}")
        print(f"{work:<30}{value:8.2f} s", f"{baseline / value:6.1f}× stock" if baseline else "")
    print(
        f"build, sentence / clean build: {seconds['build, sentence'] / seconds['clean build']:.2f}"
    )
    print(f"peak memory of a clean build: {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
