"""The chapter and its exercise sheets as PDFs: tools and settings. The look is chapter.sty."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.latex import LaTeXBuilder
from sphinx.config import Config
from sphinx.util import texescape

from chapter.checks import BookError
from chapter.export.documents import documents
from chapter.export.paper import ForPaper
from chapter.export.selection import Selection
from chapter.figures.citation import Book
from chapter.run.sources import folder_of

PROGRAMS = ["xelatex", "latexmk", "kpsewhich", "make"]
# One file from each of the packages named below.
TEX_FILES = ["mathpazo.sty", "placeins.sty", "ngerman.ldf", "texgyrepagella-regular.otf"]
INSTALL = """\
Für das PDF fehlt TeX oder ein Teil davon: {missing}.
Unter Debian und Ubuntu installieren Sie alles Nötige mit
    sudo apt install make latexmk texlive-xetex texlive-latex-extra \\
        texlive-fonts-recommended texlive-lang-german fonts-texgyre
Unter macOS installieren Sie MacTeX, unter Windows TeX Live.
Das HTML-Buch (make html) braucht kein TeX."""


def missing_tools() -> list[str]:
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        return missing
    found = subprocess.run(["kpsewhich", *TEX_FILES], capture_output=True).stdout
    return [file for file in TEX_FILES if file.encode() not in found]


class PdfBuilder(LaTeXBuilder):
    def init(self) -> None:
        if missing := missing_tools():
            raise BookError(INSTALL.format(missing=", ".join(missing)))
        configure(self.app, self.config)
        super().init()

    def get_target_uri(self, docname: str, typ: str | None = None) -> str:
        """The sheet names figures and sections of the chapter, so those must resolve too."""
        return f"%{docname}"

    def init_document_data(self) -> None:
        authors = tex(Book.from_config(self.config).byline)
        self.titles = []
        self.documents = iter(found := documents(self.app))
        self.document_data = [
            (d.docname, f"{d.stem}.tex", tex(d.title), authors, "howto", False) for d in found
        ]

    def assemble_doctree(self, *arguments: Any, **options: Any) -> nodes.document:
        """Sphinx calls this once a document, in their order. The transforms ask for `document`."""
        self.document = next(self.documents)
        return super().assemble_doctree(*arguments, **options)


def tex(text: str) -> str:
    return texescape.escape(text, "xelatex")


def configure(app: Sphinx, config: Config) -> None:
    package = config.chapter_package
    config.latex_additional_files = [
        str(Path(__file__).with_name("chapter.sty")),
        *map(str, folder_of(package, app).glob("plots/fonts/*.ttf")),
        *map(str, folder_of("matplotlib", app).glob("mpl-data/fonts/ttf/DejaVuSans[M.]*")),
    ]
    config.today = f"Version {config.version}, {config.chapter_year}"
    config.latex_use_xindy = config.latex_domain_indices = False
    config.latex_table_style = ["booktabs"]
    config.latex_elements = {
        "papersize": "a4paper",
        "pointsize": "11pt",
        "extraclassoptions": "oneside",
        "passoptionstopackages": r"\PassOptionsToPackage{no-math}{fontspec}",
        "babel": r"\usepackage{babel}",
        "preamble": r"\usepackage{chapter}",
        **dict.fromkeys(
            ["cmappkg", "fontpkg", "fncychap", "makeindex", "printindex", "tableofcontents"], ""
        ),
    }


def setup(app: Sphinx) -> None:
    app.add_builder(PdfBuilder, override=True)
    app.add_post_transform(Selection)
    app.add_post_transform(ForPaper)
    app.setup_extension("chapter.export.offer")
