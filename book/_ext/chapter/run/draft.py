"""The preview's builder: one Sphinx application that stays alive and renews only what changed.

It builds once for each line of input, and answers with a line that lists all that is wrong.
"""

import json
import os
import sys
import traceback
from io import StringIO
from pathlib import Path

from jupyter_book.config import get_final_config
from myst_nb.ext.glue.crossref import read_glue_cache
from nbformat import v4
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.console import nocolor
from sphinx.util.docutils import docutils_namespace, patch_docutils

from chapter.run.page import Page

BOX = """\
````````{{admonition}} Fehler im Entwurf
:class: error draft-fault
```````text
{}
```````
````````"""


class Draft:
    def __init__(self, root: Path, folder: Path) -> None:
        overrides = {
            "external_toc_path": (root / "_toc.yml").as_posix(),
            "latex_individualpages": False,
            "chapter_draft": True,
        }
        config, _ = get_final_config(
            user_yaml=root / "_config.yml", cli_config=overrides, sourcedir=root
        )
        self.log = StringIO()
        self.app = Sphinx(
            root, None, folder / "html", folder / ".doctrees", "html", config, None, self.log
        )
        self.settings = self.warnings()
        self.faults: list[str] = []
        self.troubled: set[str] = set()
        self.targets: object = None
        self.app.connect("page-failed", self.show_faults)
        self.app.connect("env-get-outdated", lambda *_: list(self.troubled))
        self.app.connect("env-get-updated", self.pages_with_references)

    def show_faults(self, app: Sphinx, docname: str, page: Page) -> None:
        self.faults += [fault.text for fault in page.faults]
        lines = page.notebook.metadata.source_map
        for fault in sorted(page.faults, key=lambda fault: fault.position)[::-1]:
            box = v4.new_markdown_cell(BOX.format(fault.text))
            page.notebook.cells.insert(fault.position + 1, box)
            lines.insert(fault.position + 1, lines[fault.position])

    def pages_with_references(self, app: Sphinx, env: BuildEnvironment) -> set[str]:
        """Sphinx would leave other pages alone when a label, title or number has changed."""
        known = env.domaindata["std"]
        labels = {name: target[:1] + target[2:] for name, target in known["labels"].items()}
        titles = {name: title.astext() for name, title in env.titles.items()}
        equations = dict(env.domaindata["math"]["objects"])
        before, self.targets = self.targets, (labels, titles, equations, set(known["objects"]))
        return env.found_docs if before != self.targets else set()

    def warnings(self) -> list[str]:
        text = self.log.getvalue().replace(f"{self.app.srcdir}{os.sep}", "")
        self.log.seek(0)
        self.log.truncate()
        return [line for line in text.splitlines() if line.strip()]

    def build(self) -> list[str]:
        """A page with a fault is read again each time, so that none is forgotten."""
        self.faults = []
        read_glue_cache.cache_clear()
        self.app.build()
        problems = self.settings + self.faults + self.warnings()
        named = "\n".join(problems).replace(os.sep, "/")
        self.troubled = {name for name in self.app.env.found_docs if name in named}
        return problems


def main(root: Path, folder: Path) -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    nocolor()
    try:
        with patch_docutils(None), docutils_namespace():
            draft = Draft(root, folder)
            for _ in sys.stdin:
                print(json.dumps({"problems": draft.build()}), file=answers)
    except (Exception, SystemExit) as error:
        cause = error.code if isinstance(error, SystemExit) else None
        problem = str(cause or "".join(traceback.format_exception_only(error)))
        print(json.dumps({"problems": [problem], "ended": True}), file=answers)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
