"""Captions and citations, without a build."""

import pytest
from docutils import nodes
from pybtex.database import parse_string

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


def figure(*authors):
    book = Book("Buch", "1.2", authors)
    return Figure(book, "abb-a", "Abb. 1", "a.html#abb-a", "Wer?", "Wer?", "", "", "", "", {})


@pytest.mark.parametrize(
    ("authors", "opening"),
    [
        ([], ""),
        (["A. Eins"], "A. Eins: "),
        (["A. Eins", "B. Zwei", "C. Drei"], "A. Eins, B. Zwei und C. Drei: "),
        (["Eins, A.", "Zwei, B.", "Drei, C."], "Eins, A.; Zwei, B. und Drei, C.: "),
    ],
)
def test_citation_reads_well_with_any_number_of_authors(authors, opening):
    assert figure(*authors).text == f"{opening}Wer? Abb. 1 aus „Buch“, Version 1.2."


def test_bibtex_can_take_every_name_apart():
    entry = parse_string(figure("Özlem Weiß", "A, B, C, D").bibtex, "bibtex").entries["abb-a"]
    assert [(name.first_names, name.last_names) for name in entry.persons["author"]] == [
        ([r"{\" O}zlem"], [r"Wei{\ss}"]),
        ([], ["{A, B, C, D}"]),
    ]
