"""The built book, read in a real browser."""

import re
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from projects import ROOT, serve

NAMES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text("utf-8"))
PAGES = [f"{name}.html" for name in NAMES] + ["search.html"]
AXE = Path(__file__).with_name("vendor") / "axe.min.js"

# The scheme changes nothing but colours, so axe-core's other rules run once for each width.
ALL_RULES, COLOUR_RULES = {}, {"runOnly": ["color-contrast", "link-in-text-block"]}
VIEWS = [
    (1280, "light", ALL_RULES),
    (1280, "dark", COLOUR_RULES),
    (360, "dark", ALL_RULES),
    (360, "light", COLOUR_RULES),
]

TWO_FRAMES = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
BROKEN_IMAGES = "[...document.images].filter(i => i.src && !i.naturalWidth).map(i => i.src)"
# MathJax marks a syntax error with merror and sets an unknown command in red.
BROKEN_FORMULAS = """[...document.querySelectorAll(".math")]
    .filter(m => !m.querySelector("mjx-math") || m.querySelector("merror, [mathcolor=red]"))
    .map(m => m.textContent)"""
UNFOLD = "folds => folds.forEach(fold => fold.open = true)"
AUDIT = """async rules => {
    const { violations } = await axe.run({ ...rules, resultTypes: ["violations"], preload: false });
    return violations
        .filter(rule => ["serious", "critical"].includes(rule.impact))
        .flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html}`));
}"""


def weight(addresses):
    """Bytes loaded, without the figures and MathJax."""
    files = {Path(url2pathname(urlsplit(a).path)) for a in addresses if a.startswith("file:")}
    exempt = {"mathjax", "_images", "abbildungen"}
    return sum(file.stat().st_size for file in files if not exempt & set(file.parts))


def show(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    page.evaluate(TWO_FRAMES)
    assert page.get_attribute("html", "data-theme") == scheme


@pytest.mark.parametrize("name", PAGES)
def test_page_is_whole_light_and_accessible(visit, name):
    seen = visit(name)
    page = seen.page
    assert page.evaluate(BROKEN_IMAGES) == []
    assert page.evaluate(BROKEN_FORMULAS) == []
    assert not re.search(r"\$.+\$|\\[(\[]|\\[a-z]+\{", page.inner_text("main"))
    assert weight(seen.requests) <= 1_000_000

    loaded = " ".join(seen.requests)
    assert ("_static/mathjax" in loaded) == (page.locator(".math").count() > 0)
    assert ("_static/copybutton" in loaded) == (page.locator(".highlight").count() > 0)

    page.evaluate(AXE.read_text("utf-8"))
    page.locator(".dropdown > details").evaluate_all(UNFOLD)
    for width, scheme, rules in VIEWS:
        show(page, width, scheme)
        assert page.evaluate(SIDEWAYS) == 0, (width, scheme)
        assert page.evaluate(AUDIT, rules) == [], (width, scheme)
    page.locator("details").evaluate_all(UNFOLD)
    assert page.evaluate(SIDEWAYS) == 0


def test_the_printout_fits_a_laptop_and_scrolls_by_keyboard_on_a_phone(visit):
    page = visit("book/praxis.html").page
    printout = page.locator(".cell_output pre", has_text="=== Datensatz")
    assert printout.evaluate("pre => pre.scrollWidth == pre.clientWidth")
    show(page, 360, "light")
    expect(printout).to_have_attribute("tabindex", "0")
    printout.press("ArrowRight")
    expect(printout).not_to_have_js_property("scrollLeft", 0)


@pytest.mark.parametrize("javascript", [True, False])
def test_the_menu_opens_on_a_phone(visit, javascript):
    page = visit("book/index.html", width=360, javascript=javascript).page
    link = page.get_by_label("Inhaltsverzeichnis").get_by_text("Glossar")
    expect(link).to_be_hidden()
    page.get_by_label("Menü öffnen").click()
    page.get_by_label("Menü schließen").click()
    expect(link).to_be_hidden()
    page.get_by_label("Menü öffnen").press("Enter")
    link.click()
    expect(page.locator("h1")).to_contain_text("Glossar")


def test_the_chosen_scheme_lasts_and_leaves_figures_alone(visit):
    page = visit("book/quellen.html").page
    page.get_by_label("Dunkle Darstellung").click()
    page.locator(".brand").click()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    expect(page.get_by_label("Dunkle Darstellung")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("figure img").first).to_have_css("filter", "none")


def test_folded_code_opens_and_is_copied(visit):
    page = visit("book/index.html", permissions=["clipboard-read", "clipboard-write"]).page
    fold = page.locator(".code-fold").first
    expect(fold.locator("pre")).to_be_hidden()
    fold.get_by_text("Code zeigen").click()
    expect(fold.get_by_text("Code verbergen")).to_be_visible()
    button = fold.locator("button")
    expect(button).to_have_attribute("data-tooltip", "Kopieren")
    button.click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.strip() == fold.locator("pre").inner_text().strip()


def search(page, words):
    page.goto(page.url.split("?")[0] + "?" + urlencode({"q": words}))
    expect(page.locator(".search-summary")).to_contain_text("Treffer")
    return page.locator("ul.search a").evaluate_all("hits => hits.map(a => a.getAttribute('href'))")


def test_search_finds_german_terms_and_their_english_names(visit):
    page = visit("search.html").page
    for german, english in [("Schwellwert", "threshold"), ("Basiswert", "base value")]:
        assert f"book/glossar.html#term-{german}" in search(page, german)
        assert f"book/glossar.html#term-{german}" in search(page, english)
    for words in ["Überanpassung", "overfitting"]:
        assert any("glossar.html#" in hit for hit in search(page, words)), words
    assert "book/praxis.html" in search(page, "Faustregeln")


def test_search_finds_every_word_of_the_glossary(visit):
    entries = visit("book/glossar.html").page.inner_text(".glossary")
    words = sorted(set(re.findall(r"\b[^\W\d]{4,}\b", entries)))
    missed = """words => words.filter(word => {
        const query = Search._parseQuery(word);
        const pages = Search._performSearch(...query).map(hit => hit[0]);
        return query[1].size && !pages.includes("book/glossar");  // size 0: a stop word
    })"""
    assert len(words) > 100
    assert visit("search.html").page.evaluate(missed, words) == []


def test_search_skips_folded_code(visit, html):
    assert "arrowprops" in (html / "book/index.html").read_text("utf-8")
    assert search(visit("search.html").page, "arrowprops") == []


@pytest.fixture
def subfolder(html):
    """The address of the book two folders below a web server's root."""
    with serve(html.parents[1]) as address:
        yield f"{address}/_build/html/"


def test_a_reader_searches_the_book_in_a_servers_subfolder(visit, subfolder):
    page = visit(subfolder + "book/index.html").page
    page.get_by_label("Suchbegriff").fill("Zirkelschluss")
    page.keyboard.press("Enter")
    hit = page.locator("ul.search li", has=page.locator("a[href='book/praxis.html']"))
    expect(hit.locator(".context")).to_contain_text("Zirkelschluss")
    hit.get_by_role("link").click()
    expect(page.locator("article .highlighted").first).to_have_text("Zirkelschluss")
    expect(page.locator("mjx-math").first).to_be_attached()
