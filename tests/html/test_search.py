"""The search, used from file:// unless a test says otherwise."""

from urllib.parse import urlencode

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from chapter.html.search import Reader
from chapter.html.written import parse, plain_formula
from projects import serve

FIRST_HITS = """queries => Object.fromEntries(queries.map(query => {
    Search.show(query);
    return [query, document.querySelector("ul.search a")?.getAttribute("href")];
}))"""
REFUSE_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("refused"); } })"""
SPELLINGS = [
    str.maketrans(dict(zip("äöüÄÖÜß", letters.split(), strict=True)))
    for letters in ["ä ö ü Ä Ö Ü ß", "ae oe ue Ae Oe Ue ss", "a o u A O U ss"]
]


def search(page, words):
    page.goto(page.url.split("?")[0] + "?" + urlencode({"q": words}))
    expect(page.locator(".search-summary")).to_contain_text("Treffer")
    return page.locator("ul.search a")


def test_every_name_in_the_glossary_leads_to_its_definition_first(visit, html):
    glossary = BeautifulSoup((html / "book/glossar.html").read_text("utf-8"), "html.parser")
    wanted = {}
    for entry in glossary.select(".glossary > dd"):
        terms = [entry.find_previous_sibling()]
        while (above := terms[-1].find_previous_sibling()) and above.name == "dt":
            terms.append(above)
        names = [term.get_text().removesuffix("#") for term in terms]
        if entry.get_text().startswith("Englisch "):
            names += " ".join(entry.em.get_text().split()).split(", ")
        for name in names:
            for query in {name.lower(), *(name.translate(table) for table in SPELLINGS)}:
                wanted[query] = f"book/glossar.html#{terms[-1]['id']}"
    assert len(wanted) > 200
    assert visit("search.html").page.evaluate(FIRST_HITS, list(wanted)) == wanted


def test_slips_short_words_questions_and_numbers_are_understood(visit):
    page = visit("search.html").page
    for query, title in {
        "Schwellenwert": "Schwellwert",
        "Kreuzvalidirung": "Kreuzvalidierung",
        "F1": "F1-Maß",
        "F1-Score": "F1-Maß",
        "p Wert": "p-Wert",
        "Was ist ein Datenleck?": "Datenleck",
        "Koalitionen": "Koalition",
        "3.4.6": "3.4.6 Shapley",
        "Abschnitt 3.4.1": "3.4.1 ",
        "Abbildung 3.4.6": "Abb. 3.4.6 ",
        "Aufgabe 3.4.2": "Aufgabe 3.4.2 ",
        "Gl. 3.4.3": "Gleichung (3.4.3)",
    }.items():
        assert search(page, query).first.inner_text().replace("\xa0", " ").startswith(title), query
    for query in ["<img src=x>qqq", "constructor (", "?!"]:
        search(page, query)
        assert page.locator("main img").count() == 0


def test_a_hit_opens_at_its_passage_on_a_server_that_may_store_nothing(visit, html):
    with serve(html.parents[1]) as address:
        page = visit(f"{address}/_build/html/book/index.html", width=360).page
        page.add_init_script(REFUSE_STORAGE)
        page.get_by_label("Menü öffnen").click()
        page.get_by_label("Suchbegriff").fill("zirkelschluss")
        page.keyboard.press("Enter")
        hit = page.locator("ul.search li", has=page.locator("a[href^='book/praxis.html']")).first
        expect(hit.locator("mark").first).to_have_text("Zirkelschluss")
        hit.get_by_role("link").click()
        expect(page.locator("article mark").first).to_have_text("Zirkelschluss")
        expect(page.locator("article mark").first).to_be_in_viewport()


def test_the_index_holds_prose_and_neither_solutions_nor_slides(html):
    index = " ".join(file.read_text("utf-8") for file in (html / "_search").rglob("*.js"))
    assert "\\\\" not in index and "import " not in index and "vorlesung-1.html" not in index
    page = BeautifulSoup((html / "book/aufgaben.html").read_text("utf-8"), "html.parser")
    solutions = [p["id"] for p in page.select(".solution p[id], .hint p[id]")]
    own = (html / "_search/book/aufgaben.js").read_text("utf-8")
    assert len(solutions) > 20
    assert [anchor for anchor in solutions if f'"{anchor}"' in own] == []


def test_passages_keep_their_words_apart_and_only_answers_stay_closed():
    [hit] = Reader(
        parse("""<section id="s"><h1>Titel</h1><p id="a">eins</p>
        <table><tr><td><p>zwei</p></td><td><p>drei</p></td></tr></table>
        <div class="dropdown"><details><summary>Mehr</summary><p id="b">vier</p></details></div>
        <div class="dropdown"><details><summary>Auflösung</summary><p>geheim</p></details></div>
        <details class="code-fold"><summary>Code</summary><pre><i class="n">a_b</i></pre></details>
        <pre><i class="n">model</i>.<i class="n">predict_proba</i></pre></section>""")
    ).hits
    assert hit.passages == [("a", "eins"), ("a", "zwei · drei"), ("b", "vier")]
    assert hit.code == [("b", "predict_proba")]


@pytest.mark.parametrize(
    ("tex", "text"),
    [(r"t \ge 0{,}5", "t ≥ 0,5"), ("F_1", "F1"), (r"\text{AUC}", "AUC"), (r"\frac{a}{b}", "…")],
)
def test_a_formula_in_an_excerpt_is_plain_text(tex, text):
    assert plain_formula(rf"\({tex}\)") == text
