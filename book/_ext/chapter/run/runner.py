"""Run one page's cells from top to bottom, and fill in its `{eval}` roles on the way.

This runs in a process of its own, so no page sees what another has left behind.
"""

import gc
import json
import os
import re
import sys
import traceback
import warnings
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import publish_display_data
from IPython.utils.capture import capture_output
from threadpoolctl import threadpool_limits
from traitlets.config import Config

ROLE = re.compile(r"\{eval\}`([^`]+)`")
MATHS = re.compile(r"(\$\$.*?\$\$|(?<!\\)\$[^$]+\$)", re.DOTALL)
AS_TEX = str.maketrans({",": "{,}", "%": r"\%", "\N{NO-BREAK SPACE}": r"\,", "−": "-"})


class PageError(Exception):
    """What went wrong on a page, in words for its author."""


class Publish(DisplayHook):
    """Treat a cell's last value as if it had been passed to `display`."""

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        publish_display_data(format_dict, md_dict)


def collect_garbage_rarely() -> None:
    """By default Python would spend a fifth of a build searching its libraries for garbage."""
    gc.freeze()
    gc.set_threshold(100_000)


def evaluate(expression: str, namespace: dict[str, Any]) -> str:
    try:
        value = eval(" ".join(expression.splitlines()), namespace)
    except Exception as error:
        raise PageError(f"{{eval}}`{expression}` scheitert: {error!r}") from error
    if hasattr(value, "_repr_markdown_"):
        return value._repr_markdown_()
    if not isinstance(value, str | Integral):
        raise PageError(
            f"{{eval}}`{expression}` ergibt {type(value).__name__} statt Text. "
            "Kommazahlen formatiert num() oder pct()."
        )
    return str(value)


def fill(content: Any, namespace: dict[str, Any]) -> Any:
    """Replace the roles in a text, or in the texts of a cell's metadata."""
    if isinstance(content, dict):
        return {key: fill(value, namespace) for key, value in content.items()}
    if not isinstance(content, str):
        return content
    parts = MATHS.split(content)
    parts[::2] = [ROLE.sub(lambda m: evaluate(m[1], namespace), part) for part in parts[::2]]
    parts[1::2] = [
        ROLE.sub(lambda m: evaluate(m[1], namespace).translate(AS_TEX), part)
        for part in parts[1::2]
    ]
    return "".join(parts)


def run_cell(shell: InteractiveShell, source: str) -> list[dict[str, Any]]:
    """The cell's outputs in notebook format."""
    with capture_output() as captured:
        result = shell.run_cell(source)
    if error := result.error_before_exec or result.error_in_exec:
        own_frames = error.__traceback__ and error.__traceback__.tb_next
        details = "".join(traceback.format_exception(type(error), error, own_frames))
        cause = "Eine Aussage des Textes stimmt nicht" if type(error) is AssertionError else None
        raise PageError(f"{cause or 'Die Zelle bricht ab'}.\n{details}")
    # IPython prints the error of an object that fails to display itself, and carries on.
    if "Traceback (most recent call last)" in captured.stdout or captured.stderr:
        raise PageError(f"Die Zelle meldet ein Problem.\n{captured.stderr or captured.stdout}")
    if (pyplot := sys.modules.get("matplotlib.pyplot")) and pyplot.get_fignums():
        raise PageError("Eine Abbildung aus pyplot bliebe ohne Bild. Zeichnen Sie in ein Chart.")
    printed = [{"output_type": "stream", "name": "stdout", "text": captured.stdout}]
    shown = [
        {"output_type": "display_data", "data": output.data, "metadata": output.metadata or {}}
        for output in captured.outputs
    ]
    return printed + shown if captured.stdout else shown


def run_page(notebook: dict[str, Any], result: Path, import_path: list[str]) -> None:
    """Write the executed notebook to `result`, or else the reason beside it, as .error."""
    collect_garbage_rarely()
    sys.path[:0] = import_path
    # News of a library's next release must not stop a reader's build. Other warnings do.
    warnings.simplefilter("ignore", FutureWarning)
    os.environ["MPLBACKEND"] = "agg"
    threadpool_limits(1)  # pages run side by side, and sums should not depend on the core count
    with TemporaryDirectory() as profile:
        config = Config({"HistoryManager": {"enabled": False}})
        shell = InteractiveShell.instance(
            config=config, ipython_dir=profile, colors="nocolor", displayhook_class=Publish
        )
        for cell, line in zip(notebook["cells"], notebook["metadata"]["source_map"], strict=True):
            try:
                if cell["cell_type"] == "code":
                    cell["outputs"] = run_cell(shell, cell["source"])
                    cell["metadata"] = fill(cell["metadata"], shell.user_ns)
                else:
                    cell["source"] = fill(cell["source"], shell.user_ns)
            except PageError as error:
                result.with_suffix(".error").write_text(f"ab Zeile {line}: {error}", "utf-8")
                return
    # Renaming is atomic: a build that is killed leaves a whole result or none.
    partial = result.with_suffix(f".{os.getpid()}")
    partial.write_text(json.dumps(notebook), "utf-8")
    partial.replace(result)
