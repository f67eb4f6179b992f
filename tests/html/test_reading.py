"""The built book, read in a real browser."""

import re
import unicodedata
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from projects import ROOT

NAMES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text("utf-8"))
PAGES = [f"{name}.html" for name in NAMES if "/vorlesung-" not in name] + ["search.html"]
CORE = NAMES[1:10]  # 3.4.1 to 3.4.9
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


def test_the_copy_button_shows_without_a_mouse(visit):
    page = visit("book/praxis.html", width=360, has_touch=True, is_mobile=True).page
    expect(page.locator(".copybtn:visible").first).to_have_css("opacity", "1")


@pytest.mark.parametrize("popover", [True, False])
def test_escape_closes_the_menu_also_where_popover_is_missing(visit, popover):
    page = visit("book/quellen.html", width=640).page  # a laptop at 200 %
    if not popover:
        page.add_init_script("delete HTMLElement.prototype.popover")
        page.reload()
        page.locator("#menu").evaluate("menu => menu.removeAttribute('popover')")
    link = page.get_by_label("Inhaltsverzeichnis").get_by_text("Glossar")
    for close in [
        lambda: page.keyboard.press("Escape"),
        lambda: page.mouse.click(635, 400),
        page.get_by_label("Menü schließen").click,
    ]:
        expect(link).to_be_hidden()
        page.get_by_label("Menü öffnen").click()
        expect(link).to_be_visible()
        close()
    expect(link).to_be_hidden()


def test_a_page_prints_whole_and_black_from_the_dark(visit):
    page = visit("book/aufgaben.html", scheme="dark").page
    solution = page.locator(".solution details > p").last
    ending = re.findall(r"[^\W\d]{5,}", solution.text_content())[-5:]
    printed = PdfReader(BytesIO(page.pdf())).pages
    text = re.sub(r"\W", "", "".join(sheet.extract_text() for sheet in printed[-3:]))
    assert all(word in unicodedata.normalize("NFKC", text) for word in ending)
    expect(solution).to_be_hidden()
    page.emulate_media(media="print")
    expect(solution).to_have_css("color", "rgb(0, 0, 0)")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_from_a_file_the_notebook_link_says_how_to_save(visit):
    page = visit("book/praxis.html").page
    page.locator("a[href$='praxis.ipynb']").click()
    expect(page.locator(".download-note")).to_contain_text("notebooks/praxis.ipynb")
    assert page.url.endswith("praxis.html")


@pytest.fixture
def core(html):
    texts = [(html / f"{name}.html").read_text("utf-8") for name in CORE]
    return [BeautifulSoup(text, "html.parser").article for text in texts]


def test_the_open_text_of_the_core_has_at_most_ten_thousand_words(core):
    assert [page.h1.get_text().split()[0] for page in core] == [f"3.4.{n}" for n in range(1, 10)]
    for page in core:
        for other in page.select("details, pre, script, .math, .headerlink, .reading-time"):
            other.extract()
    assert sum(len(re.findall(r"\S*\w\S*", page.get_text())) for page in core) <= 10_000


def test_the_core_takes_about_three_hours_as_the_start_page_says(core):
    stated = [re.search(r"\d+", page.select_one(".reading-time").get_text()) for page in core]
    assert 150 <= sum(int(minutes[0]) for minutes in stated) <= 210
