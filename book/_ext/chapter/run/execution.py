"""Run the pages side by side and hand them to MyST-NB as finished notebooks.

MyST-NB's own modes start one kernel after the other, and either ignore edits to imported code or
cannot keep a result. Here a result is reused only if nothing that it could depend on has changed.
Other features get each finished page through the event `page-executed`.
"""

import hashlib
import importlib.metadata
import json
import multiprocessing
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.machinery import PathFinder
from multiprocessing import forkserver
from pathlib import Path
from typing import Any

import nbformat
from joblib import cpu_count
from myst_nb.core.read import read_myst_markdown_notebook
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from chapter.checks import BookError, check_printout
from chapter.run import runner

MAX_WORKERS = 4  # each takes up to 400 MB


def import_path(app: Sphinx) -> list[str]:
    """The package beside the book comes before an installed one."""
    return [str(Path(app.srcdir, "src"))]


def folder_of(package: str, app: Sphinx) -> Path:
    """Where the pages will find a package; it is not imported."""
    spec = PathFinder.find_spec(package, import_path(app) + sys.path)
    if spec is None or spec.origin is None:
        raise BookError(f"Das Paket {package} ist nicht installiert.")
    return Path(spec.origin).parent


def fingerprint(app: Sphinx) -> bytes:
    """A hash of the package, this extension, the settings and the installed versions."""
    package = folder_of(app.config.chapter_package, app)
    versions = sorted(f"{d.name} {d.version}" for d in importlib.metadata.distributions())
    digest = hashlib.sha256(repr((sys.version, versions)).encode())
    files = [*package.rglob("*"), *Path(__file__).parents[1].rglob("*")]
    for file in sorted([*files, *Path(app.srcdir).glob("_*.yml")]):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(file.name.encode() + b"\0" + file.read_bytes())
    return digest.digest()


def read_page(path: Path) -> NotebookNode:
    try:
        notebook = read_myst_markdown_notebook(path.read_text("utf-8-sig"), add_source_map=True)
    except Exception as error:
        raise BookError(f"{path}: Die Seite ist nicht lesbar. {error}") from error
    for position, cell in enumerate(notebook.cells):
        cell.id = f"cell-{position}"  # random otherwise
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "python"}
    return notebook


def always_runs(notebook: NotebookNode) -> bool:
    """A page that reproduces a printed output proves it anew in every build."""
    return any("expected_output" in cell.metadata for cell in notebook.cells)


class Pages:
    """Starts all pages before Sphinx reads the first, and waits for each when its turn comes."""

    def __init__(self) -> None:
        self.pool = ThreadPoolExecutor(min(cpu_count(), MAX_WORKERS))
        self.results: dict[str, Future[NotebookNode]] = {}
        # Forking a warm process saves each page its imports, but is safe on Linux only.
        self.processes: Any = multiprocessing.get_context(
            "forkserver" if sys.platform == "linux" else "spawn"
        )

    def warm_up(self, app: Sphinx, config: Config) -> None:
        if self.processes.get_start_method() == "forkserver":
            # A new process imports the running program again, so that is preloaded too.
            preload = ["jupyter_book.cli.main", "IPython", *config.chapter_preload]
            self.processes.set_forkserver_preload(preload)
            forkserver.ensure_running()

    def start(self, app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
        folder = Path(app.doctreedir).parent / ".pages"
        folder.mkdir(parents=True, exist_ok=True)
        shared, jobs = fingerprint(app), {}
        for docname in docnames:
            path = Path(env.doc2path(docname))
            notebook = read_page(path)
            key = hashlib.sha256(shared + json.dumps(notebook).encode()).hexdigest()
            jobs[docname] = (path, notebook, folder / f"{path.stem}-{key[:24]}.json")
        reusable = {result for _, notebook, result in jobs.values() if not always_runs(notebook)}
        for file in set(folder.iterdir()) - reusable:
            file.unlink()
        # What always runs starts first and is read last, so Sphinx has work in the meantime.
        for name in sorted(docnames, key=lambda name: not always_runs(jobs[name][1])):
            self.results[name] = self.pool.submit(self.run, app, *jobs[name])
        docnames.sort(key=lambda name: always_runs(jobs[name][1]))

    def run(self, app: Sphinx, path: Path, notebook: NotebookNode, result: Path) -> NotebookNode:
        if not any(c.cell_type == "code" or "{eval}" in c.source for c in notebook.cells):
            return notebook
        if not result.exists():
            process = self.processes.Process(
                target=runner.run_page,
                args=(json.loads(json.dumps(notebook)), result, import_path(app)),
            )
            process.start()
            process.join()
            if (error := result.with_suffix(".error")).exists():
                raise BookError(f"{path}, {error.read_text('utf-8')}")
            if not result.exists():
                raise BookError(f"{path}: Python endete mit Status {process.exitcode}.")
        executed = nbformat.from_dict(json.loads(result.read_text("utf-8")))
        check_printout(path, executed, Path(app.srcdir))
        return executed

    def deliver(self, app: Sphinx, docname: str, source: list[str]) -> None:
        if self.results[docname].exception():
            errors = [job.exception() for job in self.results.values()]
            raise BookError("\n\n".join(["\nFehler im Buch:", *map(str, filter(None, errors))]))
        notebook = self.results.pop(docname).result()
        app.emit("page-executed", docname, notebook)
        source[0] = json.dumps(notebook)

    def stop(self, app: Sphinx, error: Exception | None) -> None:
        self.pool.shutdown(cancel_futures=True)
        runner.collect_garbage_rarely()  # and not on exit


def setup(app: Sphinx) -> None:
    app.add_config_value("chapter_package", "", "env")
    app.add_config_value("chapter_preload", [], "")
    app.add_event("page-executed")
    runner.collect_garbage_rarely()
    pages = Pages()
    app.connect("config-inited", pages.warm_up)
    app.connect("env-before-read-docs", pages.start)
    app.connect("source-read", pages.deliver)
    app.connect("build-finished", pages.stop)
