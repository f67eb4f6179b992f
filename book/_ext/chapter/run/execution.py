"""Run the pages side by side and hand them to MyST-NB as finished notebooks.

MyST-NB's own modes start one cold kernel after the other, ignore edits to data and imported code,
and leave `{eval}` raw in formulas. Other features get each page through the event `page-executed`.
"""

import asyncio
import atexit
import gc
import json
import os
import signal
import sys
import threading
from concurrent.futures import Future
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from chapter.checks import BookError
from chapter.run.kernels import Kernels
from chapter.run.page import Page
from chapter.run.program import Program, Result, run
from chapter.run.results import Results
from chapter.run.sources import SUFFIXES

# One more than there are cores, since a kernel also waits. Each takes up to 400 MB.
WORKERS = min((os.cpu_count() or 1) + 1, 4)


class Pages:
    """Starts all pages before Sphinx reads the first, and waits for each when its turn comes."""

    def __init__(self, kernels: Kernels) -> None:
        self.kernels = kernels
        self.pages: dict[str, Page] = {}
        self.running: dict[str, Future[Result]] = {}
        self.keys: dict[str, str] = {}
        self.slots = asyncio.Semaphore(WORKERS)
        self.loop = asyncio.SelectorEventLoop()

    def open(self, app: Sphinx, config: Config) -> None:
        self.reuse = config.nb_execution_mode != "force"
        config.nb_execution_mode = "off"  # MyST-NB only renders
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        atexit.register(self.close)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: sys.exit("\nAbgebrochen."))

    def close(self) -> None:
        async def cancel() -> None:
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(cancel(), self.loop).result()
        self.kernels.close()
        gc.freeze()  # no search for garbage on exit

    def outdated(self, app: Sphinx, *_: object) -> list[str]:
        """Look at the project's files. For the preview, name the pages whose result is stale."""
        build = Path(app.doctreedir).parent
        also = Path(app.srcdir, "_build", ".pages") if app.config.chapter_draft else None
        self.results = Results(Path(app.srcdir), build / ".pages", also)
        return [name for name, key in self.keys.items() if not self.results.find(key)]

    def start(self, app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
        self.pages, self.running = {}, {}
        self.keys = {name: self.keys[name] for name in self.keys.keys() & env.found_docs}
        programs = {}
        for name in docnames:
            self.keys.pop(name, None)
            if (path := Path(env.doc2path(name))).suffix not in SUFFIXES:
                continue
            self.pages[name] = Page(path, Path(app.srcdir), env)
            if program := self.pages[name].program():
                programs[name] = program
                self.keys[name] = self.results.key(name, program)
        self.results.keep_only(set(self.keys.values()))
        # What always runs starts first and is read last, so Sphinx has work in the meantime.
        # Then come the long pages, which would keep one core busy at the end.
        always = {n for n in programs if self.pages[n].always_runs and not app.config.chapter_draft}
        queue = sorted(programs, key=lambda n: (n not in always, -len(programs[n].steps), n))
        for name in queue:
            job = self.result(name, programs[name], self.reuse and name not in always)
            self.running[name] = asyncio.run_coroutine_threadsafe(job, self.loop)
        docnames.sort(key=lambda n: (n in always, queue.index(n) if n in programs else -1))

    async def result(self, docname: str, program: Program, reuse: bool) -> Result:
        results, key, folder = self.results, self.keys[docname], self.pages[docname].path.parent
        if reuse and (result := results.load(key)):
            return result
        async with self.slots:
            result = await run(program, folder, self.kernels)
        if not result.failure:
            results.keep(key, result)
        return result

    def finished(self, docname: str) -> Page:
        if job := self.running.pop(docname, None):
            self.pages[docname].take(job.result())
        return self.pages[docname]

    def deliver(self, app: Sphinx, docname: str, source: list[str]) -> None:
        if docname not in self.pages:
            return
        page = self.finished(docname)
        if page.faults and not app.config.chapter_draft:
            faults = [f.text for name in sorted(self.pages) for f in self.finished(name).faults]
            raise BookError("\n\n".join([f"\n{len(faults)} Fehler im Buch:", *faults]))
        app.emit("page-executed", docname, page.notebook)
        if page.faults:
            app.emit("page-failed", docname, page)
        source[0] = json.dumps(page.notebook)


def setup(app: Sphinx) -> None:
    app.add_config_value("chapter_package", "evalxai", "env")
    app.add_config_value("chapter_preload", [], "")
    app.add_config_value("chapter_fork", sys.platform == "linux", "")  # unsafe elsewhere
    app.add_event("page-executed")
    app.add_event("page-failed")  # in the preview only
    gc.freeze()  # Python would spend a fifth of a build searching its libraries for garbage
    gc.set_threshold(100_000)
    preload = app.config.chapter_preload if app.config.chapter_fork else None
    draft = "1" if app.config.chapter_draft else ""
    # The package beside the book comes before an installed one.
    pages = Pages(Kernels(Path(app.srcdir, "src"), preload, CHAPTER_DRAFT=draft))
    app.connect("config-inited", pages.open)
    app.connect("env-get-outdated", pages.outdated)
    app.connect("env-before-read-docs", pages.start)
    app.connect("source-read", pages.deliver)
