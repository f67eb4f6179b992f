"""Build beside the last good site, and put the new one in its place only on success.

Every build starts empty and without Sphinx's memory, which would skip unchanged pages, forget their
warnings and keep the files of removed ones. Only the pages' results are reused; see `results`.
"""

import shutil
from functools import partial
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from chapter import order
from chapter.checks import BookError


def stage(app: Any, config: Config) -> None:
    build, site = Path(app.doctreedir).parent, Path(app.outdir)
    if site.parent != build:
        raise BookError(
            f"Die Ausgabe führt über eine Verknüpfung nach {site}. Jeder Bau ersetzt diesen Ordner "
            "ganz; entfernen Sie die Verknüpfung und kopieren Sie das fertige Buch dorthin."
        )
    Path(app.doctreedir, "environment.pickle").unlink(missing_ok=True)
    if config.chapter_draft:
        return
    shutil.rmtree(build / ".unfinished", ignore_errors=True)
    app.outdir = type(app.outdir)(build / ".unfinished" / site.name)
    app.outdir.mkdir(parents=True)
    app.connect("build-finished", partial(publish, site), priority=order.PUBLISH)


def publish(site: Path, app: Sphinx, error: Exception | None) -> None:
    if error or app._warncount:
        return
    new = Path(app.outdir)
    if app.builder.format:
        try:
            old = site.rename(new.with_name("replaced"))
        except PermissionError:
            raise BookError(f"Ein anderes Programm hält {site} offen. Schließen Sie es.") from None
        new.rename(site)
        if (old / ".git").exists():  # the site is a checkout of its own
            (old / ".git").rename(site / ".git")
    else:  # linkcheck, which Jupyter Book sends to the site's folder
        shutil.copytree(new, site, dirs_exist_ok=True)
    shutil.rmtree(new.parent, ignore_errors=True)
    app.outdir = type(app.outdir)(site)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", stage, priority=order.CHECK)
