"""An exam's variants and their marking schemes as PDFs. The layout is paper.tex."""

import os
import shutil
import subprocess
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from jinja2 import Environment, StrictUndefined

from evalxai.formatting import plain
from evalxai.tasks.exam import Exam
from evalxai.tasks.render import latex
from evalxai.tasks.sources import Book
from evalxai.tasks.task import show

XELATEX = ["xelatex", "-interaction=nonstopmode", "-halt-on-error"]
INSTALL = """\
Unter Debian und Ubuntu installieren Sie alles Nötige mit
    sudo apt install texlive-xetex texlive-latex-extra \\
        texlive-fonts-recommended texlive-lang-german fonts-texgyre
Unter macOS installieren Sie MacTeX, unter Windows TeX Live."""


class TexError(Exception):
    """TeX is missing or has failed."""


def documents(exam: Exam, book: Book) -> dict[str, str]:
    """The LaTeX source of each PDF, by its name."""
    jinja = Environment(
        "<%", "%>", "<<", ">>", "<#", "#>", trim_blocks=True, undefined=StrictUndefined
    )
    jinja.filters.update(
        latex=latex, show=show, plain=plain, points=lambda n: f"{n} Punkt{'e' * (n != 1)}"
    )
    template = jinja.from_string(Path(__file__).with_suffix(".tex").read_text("utf-8"))
    return {
        f"{name}-{letter}": template.render(
            exam=exam,
            book=book,
            letter=letter,
            tasks=tasks,
            total=sum(task.points for _, task in tasks),
            marking=name == "loesung",
            letters=ascii_lowercase,
        )
        for letter, tasks in exam.papers.items()
        for name in ("klausur", "loesung")
    }


def typeset(source: str) -> bytes:
    """The same source gives the same bytes: the PDF's date is fixed."""
    if not shutil.which(XELATEX[0]):
        raise TexError(f"Für die PDFs fehlt TeX (xelatex).\n{INSTALL}")
    with TemporaryDirectory() as folder:
        Path(folder, "paper.tex").write_text(source, "utf-8")
        for options in (["-no-pdf"], []):  # the first run counts the pages
            result = subprocess.run(
                [*XELATEX, *options, "paper.tex"],
                cwd=folder,
                env={**os.environ, "SOURCE_DATE_EPOCH": "0", "FORCE_SOURCE_DATE": "1"},
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
            if result.returncode:
                log = "\n".join((result.stdout + result.stderr).splitlines()[-15:])
                raise TexError(f"TeX bricht ab:\n{log}\nFehlt ein Teil von TeX? {INSTALL}")
        return Path(folder, "paper.pdf").read_bytes()
