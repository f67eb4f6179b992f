"""The PDFs, read back as text and compared with the HTML."""

import os
import re
import unicodedata
from functools import cache

import pytest
import yaml
from bs4 import BeautifulSoup
from pypdf import PdfReader

from chapter.figures import authors
from chapter.figures.citation import Book
from projects import article, build, built, cell, need_tex, replace, settings, small_project

AS_IN_MAKEFILE = {"LATEXMKOPTS": "-xelatex -silent"}
SIDE_BY_SIDE = {"MAKEFLAGS": "-j2"}  # the sheets are set while the chapter is
SHEETS = [f"{kind}-{number}" for number in (1, 2) for kind in ("aufgabenblatt", "loesungen")]
DOCUMENTS = ["kapitel", "aufgabenblatt", *SHEETS]


def make_pdf(folder):
    need_tex()
    return built(folder, "--builder", "pdflatex", env=os.environ | AS_IN_MAKEFILE | SIDE_BY_SIDE)


def letters(text):
    """Without what typesetting changes: spaces, hyphens and ligatures."""
    return re.sub(r"[^\w.()]", "", unicodedata.normalize("NFKC", text))


@cache
def text_of(file):
    """Without the pages' feet, so that a page break may fall anywhere."""
    foot = r"(?:Aufgaben zu )?3\.4 Evaluation & erklärbare KI[^\n]*\d\s*$".replace(" ", " ?")
    return "\n".join(re.sub(foot, "", page.extract_text()) for page in PdfReader(file).pages)


@pytest.fixture(scope="module")
def latex(book):
    return make_pdf(book) / "_build" / "latex"


@pytest.fixture(scope="module")
def chapter(latex):
    return text_of(latex / "kapitel.pdf")


@pytest.fixture(scope="module")
def sheet(latex):
    return text_of(latex / "aufgabenblatt.pdf")


@pytest.fixture(scope="module")
def web(book, html):
    """The pages' content in reading order."""
    toc = yaml.safe_load((book / "_toc.yml").read_text("utf-8"))
    names = [toc["root"], *(page["file"] for part in toc["parts"] for page in part["chapters"])]
    pages = [(html / f"{name}.html").read_text("utf-8") for name in names if name != "book/lehre"]
    content = "".join(str(BeautifulSoup(page, "html.parser").article) for page in pages)
    return BeautifulSoup(content, "html.parser")


def opening(element):
    """The start of its text, up to the first formula."""
    return letters(element.text.partition(r"\(")[0])[:45]


@pytest.mark.parametrize(
    "headings",
    [
        "h1:has(.section-number)",
        "figcaption > p:first-child",
        "table > caption",
        ".exercise > p:first-child",
    ],
)
def test_numbers_and_titles_are_those_of_the_html(web, chapter, headings):
    expected = [opening(heading) for heading in web.select(headings) if "3.4." in heading.text]
    printed = letters(chapter)
    assert expected
    assert [heading for heading in expected if heading not in printed] == []


def test_equations_have_the_numbers_of_the_html(web, chapter):
    expected = [re.search(r"\([\d.]+\)", number.text)[0] for number in web.select(".eqno")]
    printed = iter(re.findall(r"(\(3\.4\.\d+\))$", chapter, re.M))
    assert expected and all(number in printed for number in expected)  # in this order


def test_references_read_as_in_the_html(web, chapter):
    pattern = r"(?:Abb\.|Tab\.|Abschnitt|Aufgabe)3\.4\.\d+"
    expected = {letters(link.text) for link in web.select(".std-numref")}
    assert {text for text in expected if re.fullmatch(pattern, text)} <= set(
        re.findall(pattern, letters(chapter.replace("\n3", " 3")))
    )
    assert "??" not in chapter


def test_open_code_is_printed_and_folded_code_is_not(chapter):
    assert letters("study = run_study(data, model=model)") in letters(chapter)
    assert "Chart(" not in chapter and "Code zeigen" not in chapter


def test_no_line_of_the_printout_is_broken(book, chapter):
    printout = (book / "book/praxis-printed.txt").read_text("utf-8")
    lines = {"".join(line.split()) for line in chapter.splitlines()}
    assert {"".join(line.split()) for line in printout.splitlines() if line} <= lines


def test_the_sheet_has_every_exercise_and_no_solution(web, chapter, sheet):
    exercises = [opening(title) for title in web.select(".exercise > p:first-child")]
    assert len(exercises) >= 12 and all(title in letters(sheet) for title in exercises)
    paragraphs = [opening(p) for p in web.select(".solution p:not(.admonition-title)")]
    solutions = [text for text in paragraphs if len(text) == 45]
    assert sum(text in letters(chapter) for text in solutions) >= len(exercises)
    assert [text for text in solutions if text in letters(sheet)] == []
    assert "Abschnitt3.4.1" in letters(sheet) and "??" not in sheet


def test_the_hints_have_their_own_pages_at_the_end(web, sheet):
    exercises, _, hints = (letters(part) for part in sheet.partition("\nHinweise\n"))
    texts = [opening(hint) for hint in web.select(".exercise .hint p:not(.admonition-title)")]
    texts = [text for text in texts if len(text) > 25]
    assert texts and all(text in hints and text not in exercises for text in texts)


def test_the_students_pdf_leaves_out_what_is_for_lecturers(chapter):
    for words in ("Minute 0 bis", "Frage an den Saal", "Eine Abbildung übernehmen und zitieren"):
        assert letters(words) not in letters(chapter)


@pytest.mark.parametrize("number", [1, 2])
def test_a_lectures_sheet_has_its_exercises_and_points_and_the_solutions_apart(
    html, latex, web, number
):
    deck = BeautifulSoup((html / f"book/vorlesung-{number}.html").read_text("utf-8"), "html.parser")
    assigned = [web.find(id=a["href"].partition("#")[2]) for a in deck.select(".assigned a")]
    sheet, key = (
        text_of(latex / f"{kind}-{number}.pdf") for kind in ("aufgabenblatt", "loesungen")
    )
    titles = {re.search(r"Aufgabe\s([\d.]+)", exercise.text)[1] for exercise in assigned}
    assert set(re.findall(r"^Aufgabe\s?([\d.]+)\s?\(", sheet, re.M)) == titles
    points = sum(
        int(share) for box in assigned for share in re.findall(r"\((\d+)\sP\.\)", box.text)
    )
    assert f"Erreichbarsind{points}Punkte" in letters(sheet)
    assert not re.search("^(Hinweis|Lösung)$", sheet, re.M)
    assert len(re.findall("^Lösung$", key, re.M)) == len(assigned) >= 5


def test_the_site_holds_and_links_the_pdfs_only_while_they_are_current(tmp_path):
    start = "# Start\n```{pdfs}\n```\n" + cell("print(open('wert.txt').read())")
    folder = small_project(tmp_path, index=start, lehre="# Lehre\n\nPlan")
    (folder / "book/wert.txt").write_text("eins")
    file = folder / "_build/html/pdf/kapitel.pdf"
    make_pdf(folder)
    replace(folder / "book/lehre.md", "Plan", "Neuer Plan")  # which the PDF does not hold
    link = article(built(folder), "index").find("a", string="Skript")
    assert link["href"] == "../pdf/kapitel.pdf" and "eins" in text_of(file)

    (folder / "book/wert.txt").write_text("zwei")
    assert "PDF" not in article(built(folder), "index").text and not file.exists()


@pytest.mark.parametrize("name", DOCUMENTS)
def test_nothing_runs_into_the_margin_or_is_missing(latex, name):
    log = (latex / f"{name}.log").read_text("utf-8", errors="replace")
    # Code that breaks across pages may end a few points low, which the space above the foot takes.
    too_large = r"Overfull \\hbox|Overfull \\vbox \(\d\d"
    faults = f"{too_large}|Missing character|LaTeX Warning: (?:Hyper|Ref|Label|Float too)"
    assert re.findall(f"(?:{faults}).*\n.*", log) == []


@pytest.mark.parametrize("name", DOCUMENTS)
def test_it_is_a4_german_and_names_no_false_author(book, latex, name):
    pdf = PdfReader(latex / f"{name}.pdf")
    assert {(round(p.mediabox.width), round(p.mediabox.height)) for p in pdf.pages} == {(595, 842)}
    author = yaml.safe_load((book / "_config.yml").read_text("utf-8"))["author"]
    assert (pdf.metadata.author or "") == Book("", "", 0, tuple(authors.split(author))).byline
    assert "3.4 Evaluation & erklärbare KI" in pdf.metadata.title
    english = r"\b(Contents|Figure|Fig\.|Exercise|Solution|Release|continue[ds]|community)\b"
    assert not re.search(english, text_of(latex / f"{name}.pdf"))


def test_the_owners_text_stays_text(tmp_path):
    folder = small_project(tmp_path, index="# Start\n\n5 % von a_b & #1\n")
    with settings(folder) as config:
        config["author"] = "A_B & Söhne and 100% #C"
    make_pdf(folder)
    text = text_of(folder / "_build/latex/kapitel.pdf")
    assert "A_B&Söhneund100%#C" in text.replace(" ", "") and "5 % von a_b & #1" in text


def test_without_tex_it_says_what_to_install(tmp_path):
    folder = small_project(tmp_path, index="# Start\n")
    result = build(folder, "--builder", "pdflatex", env=os.environ | {"PATH": str(tmp_path)})
    assert result.returncode != 0 and "Traceback" not in result.stdout
    assert "fehlt TeX" in result.stdout and "apt install make latexmk" in result.stdout
