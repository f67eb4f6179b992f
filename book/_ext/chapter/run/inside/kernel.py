"""An ordinary IPython kernel that also answers the build's questions between two cells."""

import gc
import os
import sys
from numbers import Integral
from typing import Any

import matplotlib.font_manager  # noqa: F401  (its first scan reports on stderr; not in a cell)
from ipykernel.kernelapp import IPKernelApp
from IPython.display import JSON
from traitlets.config import Config

from chapter.run.inside.claims import Claims
from chapter.run.inside.files import Files


class Witness:
    """Sees what a page's cells do. The build calls it through `user_expressions`."""

    def __init__(self, shell: Any) -> None:
        self.shell, self.claims, self.files = shell, Claims(), Files()
        shell.ast_transformers.append(self.claims)
        sys.addaudithook(self.files.note)

    def report(self, expressions: list[str], expect_error: bool) -> JSON:
        """What has happened since the last call. `expect_error` speaks of the next cell."""
        self.claims.active = not expect_error
        values = [self.evaluate(expression) for expression in expressions]
        files = {"read": self.files.read, "written": sorted(self.files.written)}
        return JSON({"values": values, "claims": self.claims.take(), **files})

    def evaluate(self, expression: str) -> dict[str, str]:
        try:
            value = eval(expression, self.shell.user_ns)
            if hasattr(value, "_repr_markdown_"):
                value = value._repr_markdown_()
        except Exception as error:
            return {"error": f"scheitert: {error!r}"}
        if isinstance(value, str | Integral):
            return {"text": str(value)}
        kind = type(value).__name__
        return {"error": f"ergibt {kind} statt Text. Kommazahlen formatiert num() oder pct()."}


def main(arguments: list[str]) -> None:
    gc.freeze()  # Python would spend a fifth of the time searching the libraries for garbage
    gc.set_threshold(100_000)
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.colors = "nocolor"
    draft = os.environ.get("CHAPTER_DRAFT")
    config.InlineBackend.figure_formats = {"svg"} if draft else {"svg", "pdf", "retina"}
    config.InlineBackend.rc = {"svg.hashsalt": "chapter"}  # the same ids in every build
    app: Any = IPKernelApp.instance(config=config)
    app.initialize(arguments)
    if draft:
        app.shell.display_formatter.active_types.remove("application/pdf")
    app.shell.witness = Witness(app.shell)
    app.start()


if __name__ == "__main__":
    main(sys.argv[1:])
