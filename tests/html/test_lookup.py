"""Looking things up without leaving the sentence: links to the glossary, previews and folds."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from projects import built, small_project

GLOSSARY = """\
# Glossar
:::{glossary}
Fall
  Eine Zeile.

Lokale Erklärung
  Gilt für einen Fall, mit $\\varphi_j$.

Recall
Sensitivität
  Englisch *recall*. Anteil der Gefundenen, siehe {numref}`tab-zahlen`.

Score
  Eine Zahl.

Überanpassung
  Auswendig gelernt.
:::
"""
TEXT = """\
# Recall im Titel

Auf jeden Fall zählt der F1-Score, nicht `Score` und nicht der Scorer.

:::{admonition} Vertiefung: Kasten
:class: dropdown
Ein Recall im Kasten.
:::

Der Recall und die lokalen
Erklärungen hängen an den Scores; der Recall ist je *Fall* verschieden.
Zur Überanpassung siehe {term}`hier <Überanpassung>`.

:::{table} Zwei Zahlen.
:name: tab-zahlen
| a | b |
|---|---|
| 17 | 23 |
:::

$$a^2 + b^2 = c^2$$ (eq-satz)

(sec-tief)=
## Vertiefung: Tief unten

WORDS

(sec-tiefer)=
### Noch tiefer

Ganz unten.

:::{admonition} Das bleibt
:class: takeaway
Bleibt offen.
:::
""".replace("WORDS", "Wort " * 1300)
INDEX = """\
# Start
Der Recall, eine lokale Erklärung, {numref}`tab-zahlen`, {eq}`eq-satz`, {ref}`sec-tief` und
{numref}`sec-tiefer`. Die Kalibrierung.
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lookup") / "Mein Büchlein"
    return built(small_project(folder, index=INDEX, text=TEXT, glossar=GLOSSARY))


@pytest.fixture
def pages(project):
    return project / "_build/html/book"


def soup(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


def term_links(file):
    links = soup(file).select("article a:has(.std-term)")
    return [(" ".join(a.get_text().split()), a["href"].partition("#term-")[2]) for a in links]


def test_only_a_terms_first_true_use_in_the_open_text_is_linked(pages):
    assert term_links(pages / "text.html") == [
        ("Recall", "Recall"),
        ("lokalen Erklärungen", "Lokale-Erklarung"),
        ("Scores", "Score"),
        ("Fall", "Fall"),
        ("hier", "Uberanpassung"),
    ]
    sentence = soup(pages / "text.html").select_one("p:has(.std-term)").get_text()
    assert sentence.startswith("Der Recall und die lokalen\nErklärungen hängen an den Scores; der")
    assert term_links(pages / "glossar.html") == []


def test_the_glossary_has_a_row_of_initials(pages):
    row = soup(pages / "glossar.html").select_one(".initials")
    assert len(row.get_text()) == 26
    assert {a.get_text(): a["href"] for a in row("a")} == {
        "F": "#term-Fall",
        "L": "#term-Lokale-Erklarung",
        "R": "#term-Recall",
        "S": "#term-Score",
        "U": "#term-Uberanpassung",
    }


def test_hover_and_focus_show_a_preview_and_a_click_follows_the_link(visit, pages):
    page = visit(pages / "index.html").page
    preview, links = page.get_by_role("tooltip"), page.locator("article p a")
    assert page.evaluate("window.MathJax?.version") is None
    links.nth(1).hover()
    expect(preview.locator("mjx-math")).to_be_visible()
    page.keyboard.press("Escape")
    expect(preview).to_be_hidden()
    page.mouse.move(0, 0)
    links.nth(1).focus()
    page.keyboard.press("Tab")
    expect(preview.locator("td")).to_have_text(["17", "23"])
    page.keyboard.press("Tab")
    expect(preview.locator("mjx-container[display]")).to_be_visible()
    page.keyboard.press("Tab")
    expect(preview).to_be_hidden()
    links.first.click()
    expect(page.locator(":target")).to_contain_text("Recall")


def test_a_first_tap_shows_the_preview_and_a_second_follows_the_link(visit, pages):
    page = visit(pages / "index.html", width=360, has_touch=True, is_mobile=True).page
    preview, link = page.get_by_role("tooltip"), page.locator("article p a").first
    link.tap()
    expect(preview).to_contain_text("Anteil der Gefundenen")
    expect(preview).to_be_in_viewport(ratio=1)
    page.locator("h1").tap()
    expect(preview).to_be_hidden()
    link.tap()
    preview.get_by_text("Tab.").tap()
    expect(page.locator(":target")).to_contain_text("Zwei Zahlen")
    page.go_back()
    link.tap()
    expect(preview).to_be_visible()
    link.tap()
    expect(page.locator("h1")).to_contain_text("Glossar")


def test_every_reference_of_the_book_has_its_preview(html):
    pieces, missing, checked = {}, [], 0
    for file in (html / "_previews/book").glob("*.js"):
        pieces[f"{file.stem}.html"] = file.read_text("utf-8")
    for name in pieces:
        for link in soup(html / "book" / name).select("article a.reference.internal"):
            page, _, anchor = link["href"].partition("#")
            if re.match("(term|abb|tab|equation)-", anchor) or link.find_parent(
                class_="bibtex-citation"
            ):
                checked += 1
                missing += [link["href"]] * (f'"{anchor}":' not in pieces[page or name])
    assert checked > 300
    assert missing == []


def test_a_figure_and_a_source_are_previewed(visit):
    page = visit("book/roc-auc.html").page
    preview = page.get_by_role("tooltip")
    page.locator("section > p a[href*='#abb-']").first.hover()
    expect(preview.locator("img")).not_to_have_js_property("naturalWidth", 0)
    expect(preview).not_to_contain_text("Herunterladen")
    page.keyboard.press("Escape")
    page.locator("a", has_text="Hanley").first.hover()
    expect(preview).to_contain_text("Radiology")


def test_a_deepening_is_folded_without_a_script_and_leaves_the_takeaway_open(visit, pages):
    page = visit(pages / "text.html", javascript=False).page
    expect(page.get_by_text("Bleibt offen.")).to_be_visible()
    expect(page.get_by_text("Ganz unten.")).to_be_hidden()
    page.get_by_role("heading", name="Vertiefung: Tief unten", level=2).click()
    expect(page.get_by_text("Ganz unten.")).to_be_visible()


@pytest.mark.parametrize("link", ["Vertiefung: Tief unten", "Noch tiefer"])
def test_a_link_into_a_fold_opens_it(visit, pages, link):
    page = visit(pages / "index.html").page
    page.get_by_role("link", name=link).click()
    expect(page.get_by_text("Ganz unten.")).to_be_visible()
    expect(page.get_by_role("heading", name=link)).to_be_in_viewport()
    expect(page.get_by_text("Ein Recall im Kasten.")).to_be_hidden()


def test_the_reading_time_counts_a_deepening_apart(pages):
    """A table, a formula and some 45 words are open; 1,300 words take ten minutes."""
    line = soup(pages / "text.html").select_one(".reading-time").get_text()
    assert line == "Lesezeit etwa 1\xa0Min., mit Vertiefung 11"
    assert soup(pages / "index.html").select(".reading-time") == []


def test_a_new_term_reaches_pages_that_did_not_change(project, pages):
    entry = "Kalibrierung\n  Stimmt.\n\nScore\n"
    (project / "book/glossar.md").write_text(GLOSSARY.replace("Score\n", entry), "utf-8")
    try:
        built(project)
        assert ("Kalibrierung", "Kalibrierung") in term_links(pages / "index.html")
    finally:
        (project / "book/glossar.md").write_text(GLOSSARY, "utf-8")
