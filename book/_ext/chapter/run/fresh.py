"""Start every build without Sphinx's memory, so that a rebuild equals a clean build.

Sphinx would skip unchanged pages, forget their warnings and keep the files of removed ones.
Only the results of running the pages are reused, under the rules in `execution`.
"""

import shutil
from pathlib import Path

from sphinx.application import Sphinx


def setup(app: Sphinx) -> None:
    for folder in ("book", "abbildungen", "notebooks", "_images", "_static"):
        shutil.rmtree(Path(app.outdir, folder), ignore_errors=True)
    shutil.rmtree(Path(app.outdir).with_name("jupyter_execute"), ignore_errors=True)
    for image in Path(app.outdir).glob("[0-9a-f]" * 64 + ".pdf"):  # LaTeX's, named by their hash
        image.unlink()
    Path(app.outdir, "searchindex.js").unlink(missing_ok=True)
    Path(app.doctreedir, "environment.pickle").unlink(missing_ok=True)
