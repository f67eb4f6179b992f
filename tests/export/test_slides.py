"""The two lectures in a browser, and what a lecturer can write in a deck of their own."""

import re
from io import BytesIO

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from projects import build, built, figure, settings, small_project

DECKS = ["book/vorlesung-1.html", "book/vorlesung-2.html"]
# Whatever leaves its box, and the smallest text as a share of the slide's width.
MEASURE = """() => [...document.querySelectorAll(".slides > section")].map((section, index) => {
    Reveal.slide(index, 0, 99);
    const frame = section.getBoundingClientRect();
    const outside = (inner, outer) => inner.width && (inner.left < outer.left - 1 ||
        inner.right > outer.right + 1 || inner.top < outer.top - 1 ||
        inner.bottom > outer.bottom + 1);
    const window = {left: 0, top: 0, right: innerWidth, bottom: innerHeight};
    const cut = [...section.querySelectorAll(".slide > *")].filter((box) =>
        outside(box.getBoundingClientRect(), window) || box.scrollWidth > box.clientWidth + 1 ||
        [...box.querySelectorAll("p, li, table, img, mjx-math, .stage, .stage > *")].some((part) =>
            !part.closest(".visually-hidden") &&
            outside(part.getBoundingClientRect(), box.getBoundingClientRect())));
    const sizes = [...section.querySelectorAll(".text :is(p, dd, td):not(.stage *)")]
        .map((part) => parseFloat(getComputedStyle(part).fontSize) / section.clientWidth);
    const lettering = [...section.querySelectorAll(".stage :is(text, p, td, label, button)")]
        .map((part) => parseFloat(getComputedStyle(part).fontSize) / section.clientWidth *
            getComputedStyle(part.closest(".explorable")).scale);
    const pictures = [...section.querySelectorAll(".picture img")]
        .map((image) => image.naturalWidth && image.getBoundingClientRect().height / frame.height);
    return {id: section.id, cut: cut.map((box) => box.className || box.tagName),
        text: Math.min(1, ...sizes), lettering: Math.min(1, ...lettering),
        picture: Math.min(1, ...pictures)};
})"""

TOO_HIGH = """() => [...document.querySelectorAll(".explorable")]
    .filter((box) => box.getBoundingClientRect().height > box.parentElement.clientHeight)
    .map((box) => box.closest("section").id)"""


def read(page):
    return BeautifulSoup(page.read_text("utf-8"), "html.parser")


def opened(visit, deck):
    page = visit(deck).page
    page.wait_for_selector("html.deck-ready", state="attached")
    return page


@pytest.mark.parametrize("deck", DECKS)
def test_every_slide_fits_and_is_legible_on_both_kinds_of_projector_and_on_paper(visit, deck):
    page = opened(visit, deck)
    assert page.locator(".stand-in, mjx-merror").count() == 0 and page.locator(".stage").count() > 1
    for width, height, logical in [(1280, 720, 630), (1024, 768, 840)]:
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(f"document.querySelector('.slides').clientHeight == {logical}")
        page.wait_for_selector("html.deck-ready", state="attached")
        slides = page.evaluate(MEASURE)
        assert len(slides) > 30
        assert [slide for slide in slides if slide["cut"]] == []
        assert [s for s in slides if s["text"] * 1280 < 26 or s["picture"] < 0.55] == []
        assert [slide for slide in slides if slide["lettering"] * 1280 < 20] == []

    page.evaluate("window.requestAnimationFrame = () => {}")  # none is drawn while it prints
    page.emulate_media(media="print")
    assert page.evaluate(TOO_HIGH) == []


def test_an_explorable_still_fits_once_it_is_used(visit):
    page = opened(visit, DECKS[1])
    page.evaluate("location.hash = '#/ausprobieren-baukasten'")
    live = page.locator("#ausprobieren-baukasten")
    fits = """(slide) => {
        const [text, ...parts] = [...slide.querySelectorAll(".text, .stage > *")]
            .map((part) => part.getBoundingClientRect());
        const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right &&
            a.top < b.bottom - 1 && b.top < a.bottom - 1;
        return parts.every((a) => a.bottom <= text.bottom && !parts.some((b) => overlap(a, b)));
    }"""
    live.get_by_role("button", name="Alle sechs zeigen").click()
    assert live.evaluate(fits)
    live.get_by_label("Fall", exact=True).select_option("Eigenes Spiel")
    page.wait_for_function(fits, arg=live.element_handle())


def test_an_explorable_credits_its_data(html):
    footer = read(html / DECKS[0]).select_one("#ausprobieren-schwellwert footer")
    assert "Wolberg" in footer.text and "CC BY 4.0" in footer.text


@pytest.mark.parametrize("deck", DECKS)
def test_the_notes_fill_90_minutes_and_the_plan_follows_them(html, deck):
    slides = read(html / deck).select(".slides > section")
    assert sum(int(slide["data-timing"]) for slide in slides) == 90 * 60
    starts = {s["id"]: re.search(r"Minute (\d+)", s.aside.text)[1] for s in slides}
    links = read(html / "book/lehre.html").select(f'.plan dt a[href^="{deck[5:]}#"]')
    assert len(links) >= 5 and "bis 90:" in links[-1].parent.text
    for link in links:
        assert link.parent.text.startswith(f"Minute {starts[link['href'].partition('#')[2]]} ")


@pytest.mark.parametrize("deck", DECKS)
def test_each_source_line_leads_to_its_place_in_the_chapter(html, deck):
    links = read(html / deck).select("footer a")
    pages = {name: read(html / "book" / name) for name in {a["href"].split("#")[0] for a in links}}
    for link in links:
        name, anchor = link["href"].split("#")
        target = pages[name].find(id=anchor)
        assert target, link
        if number := re.fullmatch(r"(?:Abb\.|Tab\.|Gleichung|Aufgabe) ([\d.]+)", link.text):
            assert re.search(r"3\.4\.\d+", target.text)[0] == number[1]


def test_a_clicker_shows_the_answer_a_step_later_and_leaves_a_slider_alone(visit, html):
    link = read(html / "book/lehre.html").select(".plan dt a")[1]["href"]
    page = opened(visit, f"{(html / 'book').as_uri()}/{link}")
    expect(page.locator(f"#{link.partition('#')[2]}.present h2")).to_be_in_viewport(ratio=1)
    page.evaluate("location.hash = '#/' + document.querySelector('section:has(.resolution)').id")
    answer = page.locator(".present .resolution")
    expect(page.locator(".present .task")).to_be_visible()
    expect(answer).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(answer).to_be_visible()

    page.evaluate("location.hash = '#/ausprobieren-schwellwert'")
    live = page.locator("#ausprobieren-schwellwert")
    slider = live.get_by_role("slider")
    expect(slider).to_be_visible()
    before = int(slider.input_value())
    slider.press("ArrowLeft")
    slider.press("PageDown")
    expect(live).to_be_hidden()
    page.keyboard.press("PageUp")
    assert int(slider.input_value()) == before - 1
    slider.click()
    page.keyboard.press("ArrowRight")
    expect(live).to_be_hidden()


def test_the_speaker_sees_the_notes_and_the_handout_has_the_answers_instead(visit):
    page = opened(visit, DECKS[0])
    handout = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True))).pages
    text = "".join(sheet.extract_text() for sheet in handout)
    assert len(handout) == page.locator(".slides > section").count()
    assert "ist richtig" in text and "Abstimmen lassen" not in text
    page.keyboard.press("ArrowRight")
    with page.expect_popup() as window:
        page.keyboard.press("s")
    notes = window.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("Minute 0 bis 2", timeout=60_000)  # it loads the deck twice


CHAPTER = f"""# Seite

(bsp-zahl)=
Es sind {{eval}}`6 * 7`, siehe {{numref}}`abb-a`. Mehr nicht
({{numref}}`abb-a`).

$$
a = 1.
$$ (eq-a)

{figure()}

::::{{exercise}} Rechnen
:label: auf-a
1. Eins?
2. Zwei?

:::{{admonition}} Hinweis
:class: dropdown hint
Tipp
:::
::::

:::{{solution}} auf-a
1. Geheim eins.
2. Geheim zwei.
:::
"""
DECK = """# Vortrag
:::{deck} Probe
:::
## Block
### Zahl
{show}`bsp-zahl`
### Formel
{show}`eq-a`
### Frage
{ask}`auf-a 2`
### Antwort
{answer}`auf-a 2`
"""


def test_a_deck_takes_results_and_parts_by_label_and_no_hidden_solution(tmp_path):
    small_project(tmp_path, index="# Start", seite=CHAPTER, folien=DECK)
    file = built(tmp_path) / "_build/html/book/folien.html"
    _, number, formula, question, answer = (s.select_one(".text") for s in read(file)("section"))
    assert "".join(formula.text.split()) == r"\[a=1\]"
    assert number.text.strip() == "Es sind 42, siehe Abb. 3.4.1. Mehr nicht."
    assert number.a["href"] == "seite.html#abb-a"
    assert (question.text.strip(), question.ol["start"]) == ("Zwei?", "2")
    assert answer.select_one("li.fragment").text.strip() == "Geheim zwei."
    assert list(file.parents[1].glob("_*/book/folien.js")) == []  # no passages, no previews

    with settings(tmp_path) as config:
        config["sphinx"]["config"]["hide_solutions"] = True
    built(tmp_path)
    assert "Geheim" not in file.read_text("utf-8") and len(read(file).select("section")) == 4


def test_a_mistake_in_a_deck_is_named(tmp_path):
    mistakes = {
        "{show}`abb-fehlt`": "Kein Teil des Kapitels",
        "{ask}`auf-a 2-3`": "Diese Teile gibt es",
        "{ask}`auf-a 2-1`": "Diese Teile gibt es",
        "{answer}`bsp-zahl`": "keine Antwort",
        "{sheet}`abb-a`": "nur Aufgaben",
        "Siehe {show}`abb-a`": "ohne Text",
        "```{notes} kurz\n```": "ganzen Minuten",
    }
    text = DECK + "\n" + "\n\n".join(mistakes)
    result = build(small_project(tmp_path, index="# Start", seite=CHAPTER, folien=text))
    assert result.returncode != 0
    messages = sorted(re.findall(r"folien\.md:(\d+):(.*)", result.stdout))
    for cause, (_, message) in zip(mistakes.values(), messages, strict=True):
        assert cause in message
