"""Captions and citations, without a build."""

from types import SimpleNamespace

import pytest
from docutils import nodes
from pybtex.database import parse_string

from chapter.figures import authors
from chapter.figures.captions import as_text, escape, formula_as_text, title_of
from chapter.figures.citation import Book, Figure


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (r"t = 0{,}59", "t = 0,59"),
        (r"1\,\%", "1\N{NO-BREAK SPACE}%"),
        (r"\alpha_1 \le \frac{a+b}{2}", "α₁ ≤ (a+b)/2"),
        (r"2^{30}", "2³⁰"),
        (r"x^{a+b}", "x^(a+b)"),
        (r"\sum_{i}^{n} x_i", "∑ᵢⁿxᵢ"),
        (r"\sqrt{n-1}", "√(n−1)"),
        (r"\hat{y} < -1", "y\N{COMBINING CIRCUMFLEX ACCENT} < −1"),
        (r"v(\{\text{Größe}\})", "v({Größe})"),
        (r"\unbekannt{x}", r"$\unbekannt{x}$"),
    ],
)
def test_formula_as_text(formula, text):
    assert formula_as_text(formula) == text


@pytest.mark.parametrize(
    ("caption", "title"),
    [
        ("Erster Satz. Zweiter Satz.", "Erster Satz."),
        ("Maße, z. B. Recall vs. Präzision. Mehr.", "Maße, z. B. Recall vs. Präzision."),
        ("Testfall 4. Er ist bösartig.", "Testfall 4."),
        ("Wer gewinnt? Niemand.", "Wer gewinnt?"),
        ("Ohne Punkt", "Ohne Punkt"),
    ],
)
def test_without_a_bold_opening_the_title_is_the_first_sentence(caption, title):
    assert as_text(title_of(nodes.caption("", caption))) == title


def test_commands_in_a_text_stay_text():
    assert escape(r"\input{x} ~") == (
        r"\textbackslash{}input\textbraceleft{}x\textbraceright{} \textasciitilde{}"
    )


def figure(setting):
    book = Book("Buch", "1.2", 2030, tuple(authors.split(setting)))
    return Figure(book, "abb-a", "a.html#abb-a", "Wer?", "Wer?", {}, number="Abb. 1")


@pytest.mark.parametrize(
    ("setting", "opening"),
    [
        ("", ""),
        ("A. Eins", "A. Eins: "),
        ("A. Eins and B. Zwei and C. Drei", "A. Eins, B. Zwei und C. Drei: "),
        ("Eins, A. and Zwei, B. and Drei, C.", "Eins, A.; Zwei, B. und Drei, C.: "),
        ("{Deutsche Bahn} and A. Eins", "Deutsche Bahn und A. Eins: "),
    ],
)
def test_citation_reads_well_with_any_number_of_authors(setting, opening):
    assert figure(setting).text == f"{opening}Wer? Abb. 1 aus „Buch“, Version 1.2, 2030."


SCHOOL = r"{Hochschule f{\"{u}}r Technik und Wirtschaft}"


@pytest.mark.parametrize(
    ("setting", "surnames"),
    [
        ("Özlem Weiß and A, B, C, D", [r"Wei{\ss}", "{A, B, C, D}"]),
        ("Ada Beispiel und Max Muster", ["Beispiel", "Muster"]),
        ("Ada Beispiel, Eva von Berg und Max Muster", ["Beispiel", "Berg", "Muster"]),
        ("Beispiel, Ada; Muster, Max M.", ["Beispiel", "Muster"]),
        ("Hochschule für Technik und Wirtschaft", [SCHOOL]),
        ("Ada Beispiel und Hochschule für Technik und Wirtschaft", ["Beispiel", SCHOOL]),
        ("TU Berlin and Hochschule Aalen", ["{TU Berlin}", "{Hochschule Aalen}"]),
        ("{Rock and Roll}", ["{Rock and Roll}"]),
        ("Prof. Dr. Ada Beispiel", ["{Prof. Dr. Ada Beispiel}"]),
        ("Ada Beispiel, Max Muster", ["{Ada Beispiel, Max Muster}"]),
    ],
)
def test_bibtex_takes_apart_only_the_names_of_persons(setting, surnames):
    entry = parse_string(figure(setting).bibtex, "bibtex").entries["abb-a"]
    assert [" ".join(name.last_names) for name in entry.persons["author"]] == surnames


@pytest.mark.parametrize("address", ["example.org/buch", "/buch", "https://", "https://a.org/?b"])
def test_an_address_that_would_break_the_links_is_refused(address):
    with pytest.raises(SystemExit, match=r"html\.baseurl"):
        Book.from_config(SimpleNamespace(html_baseurl=address))
