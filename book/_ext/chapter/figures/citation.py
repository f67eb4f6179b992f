"""What is known about the book and a figure, and how to cite it as text, BibTeX and LaTeX."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Self

from sphinx.config import Config

from chapter.figures.captions import escape

# What Jupyter Book and Sphinx put in when _config.yml names no author.
NO_AUTHOR = {"The Jupyter Book community", "Author name not set", "unknown"}
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030c\u0327", "`'^~\"vc", strict=True))


@dataclass(frozen=True)
class Book:
    title: str
    version: str
    authors: tuple[str, ...] = ()
    address: str = ""
    licence: str = ""

    @classmethod
    def from_config(cls, config: Config) -> Self:
        names = [name.strip() for name in (config.author or "").split(" and ")]
        return cls(
            title=config.html_title,
            version=config.version,
            authors=tuple(name for name in names if name and name not in NO_AUTHOR),
            address=(config.html_baseurl or "").rstrip("/"),
            licence=config.chapter_licence or "",
        )

    @property
    def byline(self) -> str:
        if len(self.authors) < 2:
            return "".join(self.authors)
        separator = "; " if "," in "".join(self.authors) else ", "
        return f"{separator.join(self.authors[:-1])} und {self.authors[-1]}"


@dataclass(frozen=True)
class Figure:
    book: Book
    label: str
    number: str  # "Abb. 3.4.1"
    link: str  # from the top of the HTML folder
    title: str
    title_tex: str
    caption: str
    caption_tex: str
    alt: str
    credit: str
    files: dict[str, bytes]  # by suffix

    @property
    def url(self) -> str:
        return self.book.address and f"{self.book.address}/{self.link}"

    @property
    def place(self) -> str:
        return f"{self.number} aus „{self.book.title}“, Version {self.book.version}"

    @property
    def terms(self) -> str:
        return sentences(self.book.licence and f"Lizenz: {self.book.licence}", self.credit)

    @property
    def source(self) -> str:
        """The credit line under a figure whose title is already there, without the address."""
        return "Quelle: " + sentences(joined(", ", self.book.byline, self.place), self.terms)

    @property
    def text(self) -> str:
        opening = joined(": ", self.book.byline, self.title)
        return joined(" ", sentences(opening, self.place, self.terms), self.url)

    @property
    def bibtex(self) -> str:
        # The braces keep German capitals, unless a command opens the group.
        guard = "{}" if self.title_tex.startswith("\\") else ""
        fields = {
            "author": " and ".join(map(bibtex_name, self.book.authors)),
            "key": "" if self.book.authors else self.label,  # to sort by
            "title": f"{{{guard}{self.title_tex}}}",
            "howpublished": escape(self.place),
            "note": escape(self.terms.removesuffix(".")),
            "url": self.url,
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@misc{{{self.label},\n{lines}}}"

    @property
    def latex(self) -> str:
        address = escape(self.url).replace("/", r"\slash{}")
        source = joined(" ", escape(self.source), address and rf"\texttt{{{address}}}")
        has_maths = re.search(r"(?<!\\)\$|\\ensuremath", self.caption_tex)
        return "\n".join(
            [
                rf"% \usepackage{{graphicx{',amsmath,amssymb' if has_maths else ''}}}",
                r"\begin{figure}",
                r"  \centering",
                rf"  \includegraphics[width=\linewidth]{{{self.label}.pdf}}",
                rf"  \caption[{{{self.title_tex}}}]{{{self.caption_tex}",
                rf"    {source}}}",
                rf"  \label{{{self.label}}}",
                r"\end{figure}",
            ]
        )


def joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))


def sentences(*parts: str) -> str:
    return " ".join(part if part[-1] in ".!?" else f"{part}." for part in parts if part)


def bibtex_name(name: str) -> str:
    """BibTeX abbreviates and sorts by bytes, so accents become commands."""
    letters = unicodedata.normalize("NFD", escape(name)).replace("ß", r"{\ss}")
    marked = re.sub(
        f"(\\w)([{''.join(ACCENTS)}])", lambda m: rf"{{\{ACCENTS[m[2]]} {m[1]}}}", letters
    )
    name = unicodedata.normalize("NFC", marked)
    return f"{{{name}}}" if name.count(",") > 1 else name  # more than "Surname, given name"
