"""What is known about the book and a figure, and how to cite it as text, BibTeX and LaTeX."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote

from sphinx.config import Config

from chapter.checks import BookError
from chapter.figures import authors
from chapter.figures.captions import escape
from chapter.figures.pictures import FOR_LATEX, Files, best


@dataclass(frozen=True)
class Book:
    title: str
    version: str
    year: int
    authors: tuple[str, ...] = ()
    address: str = ""
    licence: str = ""

    @classmethod
    def from_config(cls, config: Config) -> Self:
        address = (config.html_baseurl or "").rstrip("/")
        if address and not re.fullmatch(r"https?://[^/?#\s]+[^?#]*", address):
            raise BookError(
                f"_config.yml: html.baseurl ist „{address}“, muss aber die ganze Adresse eines "
                "Ordners sein, etwa https://example.org/buch."
            )
        return cls(
            title=config.html_title,
            version=config.version,
            year=config.chapter_year,
            authors=tuple(authors.split(config.author or "")),
            address=address,
            licence=config.chapter_licence or "",
        )

    @property
    def byline(self) -> str:
        names = [authors.plain(name) for name in self.authors]
        if len(names) < 2:
            return "".join(names)
        separator = "; " if "," in "".join(names) else ", "
        return f"{separator.join(names[:-1])} und {names[-1]}"

    @property
    def edition(self) -> str:
        return f"„{self.title}“, Version {self.version}"


@dataclass
class Figure:
    book: Book
    label: str
    link: str  # from the top of the HTML folder
    title: str
    title_tex: str
    files: Files
    docname: str = ""
    keywords: str = ""  # all that the gallery's filter looks through
    alt: str = ""
    credit: str = ""
    number: str = ""  # "Abb. 3.4.1", once all pages are read
    caption: str = ""  # once its page is written, and its references are resolved
    caption_tex: str = ""

    @property
    def url(self) -> str:
        return self.book.address and quote(f"{self.book.address}/{self.link}", safe=":/#%~&=+,@")

    @property
    def place(self) -> str:
        return f"{self.number} aus {self.book.edition}"

    @property
    def dated(self) -> str:
        return f"{self.place}, {self.book.year}"

    @property
    def terms(self) -> str:
        return sentences(self.book.licence and f"Lizenz: {self.book.licence}", self.credit)

    @property
    def source(self) -> str:
        """The credit line under a figure whose title is already there, without the address."""
        return "Quelle: " + sentences(joined(", ", self.book.byline, self.dated), self.terms)

    @property
    def text(self) -> str:
        opening = joined(": ", self.book.byline, self.title)
        return joined(" ", sentences(opening, self.dated, self.terms), self.url)

    @property
    def bibtex(self) -> str:
        fields = {
            "author": " and ".join(map(authors.for_bibtex, self.book.authors)),
            "key": "" if self.book.authors else escape(self.number),  # stands in for the author
            "title": authors.protected(self.title_tex),
            "howpublished": escape(self.place),
            "year": self.book.year,
            "note": escape(self.terms.removesuffix(".")),
            "url": self.url,
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@misc{{{self.label},\n{lines}}}"

    def graphics(self, height: str) -> str:
        file = f"{self.label}.{best(self.files, (*FOR_LATEX, *self.files))}"  # a draft has only SVG
        return rf"\includegraphics[width=\linewidth,height={height},keepaspectratio]{{{file}}}"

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
                "  " + self.graphics(r"0.65\textheight"),
                rf"  \caption[{{{self.title_tex}}}]{{{self.caption_tex}",
                rf"    {source}}}",
                rf"  \label{{{self.label}}}",
                r"\end{figure}",
            ]
        )

    @property
    def beamer(self) -> str:
        """The picture leaves room for two lines of title and four of credit, in any theme."""
        address = re.sub("([#%])", r"\\\1", self.url)
        source = joined(" ", escape(self.source), address and rf"\url{{{address}}}")
        return "\n".join(
            [
                rf"\begin{{frame}}{{{self.title_tex}}}",
                r"  \centering",
                "  " + self.graphics(r"\dimexpr\textheight-28mm\relax") + r"\par",
                rf"  {{\raggedright\tiny {source}\par}}",
                rf"  \note{{{self.caption_tex}}}",
                r"\end{frame}",
            ]
        )


def joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))


def sentences(*parts: str) -> str:
    return " ".join(part if part[-1] in ".!?" else f"{part}." for part in parts if part)
