"""A figure together with the numbers it shows, displayed in every format at once."""

import textwrap
from base64 import b64encode
from contextlib import ExitStack
from io import BytesIO
from typing import Any, Self

import matplotlib.style
import pandas as pd
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, NullFormatter, ScalarFormatter

from evalxai.formatting import pct, significant
from evalxai.plots.style import STYLE, WIDTH

PNG_WIDTH = 1920  # pixels: the full width of a projector


class _CommaFormatter(ScalarFormatter):
    def __call__(self, x: float, pos: int | None = None) -> str:
        return super().__call__(x, pos).replace(".", ",")


def percent_ticks(axis: Axis, digits: int = 0) -> None:
    """Label shares on this axis as percentages."""
    axis.set_major_formatter(lambda share, _: pct(share, digits))


def wrapped(label: object, width: int = 34) -> str:
    """At most two lines. A longer label loses its middle, as names often differ at the end."""
    text = " ".join(str(label).splitlines())
    lines = textwrap.wrap(text, width)
    return "\n".join(lines) if len(lines) <= 2 else f"{text[: width - 1]}…\n…{text[1 - width :]}"


def _as_text(cell: object) -> object:
    """Keep a spreadsheet from reading text as a formula."""
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if risky else cell


class Chart:
    """Draw inside `with Chart(data) as chart:` on `chart.ax`, then end the cell with `chart`.

    `data` holds the plotted numbers, or None for a pure diagram; its index is not exported.
    Further keywords go to `Figure.subplots`; with several panels, `ax` is an array.
    """

    def __init__(self, data: pd.DataFrame | None, *, height: float = 3.4, **panels: Any) -> None:
        self.data = data
        self._style = ExitStack()
        with matplotlib.style.context(STYLE, after_reset=True):
            self.figure = Figure(figsize=(WIDTH, height), layout="constrained")
            self.ax: Any = self.figure.subplots(**panels)

    def __enter__(self) -> Self:
        self._style.enter_context(matplotlib.style.context(STYLE, after_reset=True))
        return self

    def __exit__(self, *error: object) -> None:
        with self._style:
            for axis in (axis for ax in self.figure.axes for axis in (ax.xaxis, ax.yaxis)):
                if isinstance(axis.get_major_formatter(), ScalarFormatter):
                    axis.set_major_formatter(_CommaFormatter())
                elif isinstance(axis.get_major_formatter(), LogFormatter):
                    axis.set_major_formatter(lambda value, _: significant(value, 1))
                    axis.set_minor_formatter(NullFormatter())
            # Lay out once, so that all formats agree and none pays for it again.
            if engine := self.figure.get_layout_engine():
                engine.execute(self.figure)
            self.figure.set_layout_engine(None)

    def render(self, kind: str) -> bytes:
        """The file's content for "svg", "pdf" or "png": the same bytes each time."""
        options: dict[str, dict[str, Any]] = {
            "svg": {"metadata": {"Date": None}},
            "pdf": {"metadata": {"CreationDate": None}},
            "png": {"dpi": PNG_WIDTH / WIDTH},
        }
        file = BytesIO()
        with matplotlib.style.context(STYLE, after_reset=True):
            self.figure.savefig(file, format=kind, **options[kind])
        return file.getvalue()

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        """Where IPython has PDF switched off, as in the preview, the SVG alone saves time."""
        from IPython import get_ipython

        bundle = {"text/plain": "Abbildung", "image/svg+xml": self.render("svg").decode()}
        shell = get_ipython()
        if shell is None or "application/pdf" in shell.display_formatter.active_types:
            bundle["application/pdf"] = b64encode(self.render("pdf")).decode()
            bundle["image/png"] = b64encode(self.render("png")).decode()
        metadata: dict[str, Any] = {"image/png": {"width": round(96 * WIDTH)}}
        if self.data is not None:  # as a format of its own, Jupyter Book would warn about it
            table = self.data.map(_as_text).rename(columns=_as_text)
            metadata["csv"] = table.to_csv(index=False, lineterminator="\n", float_format="%.8g")
        return bundle, metadata
