"""A student's way through the book in Firefox and in WebKit, the engine of every iPhone."""

import pytest
from selenium.webdriver import Keys

import other_browsers
from projects import serve

PHONE = 500  # the narrowest window that Firefox allows
IN_VIEW = """(({top}) => 0 <= top && top < 200)(
    document.querySelector(":target")?.getBoundingClientRect() ?? {})"""
# Neither driver has a touch screen.
TAP = """const touch = new PointerEvent("pointerdown", { pointerType: "touch", bubbles: true });
    arguments[0].dispatchEvent(touch);
    arguments[0].click();"""


@pytest.fixture(scope="module")
def site(html):
    with serve(html) as address:
        yield address


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def engine(request, tmp_path_factory):
    with getattr(other_browsers, request.param)(tmp_path_factory.mktemp(request.param)) as browser:
        browser.resize(PHONE)
        yield browser


def read(engine, address):
    engine.open(address)
    engine.wait_for(
        "[...document.querySelectorAll('.math')].every(m => m.querySelector('mjx-math'))"
    )
    engine.wait_for("document.fonts.status === 'loaded'")


def retype(field, text):
    field.clear()
    field.send_keys(text)


def test_menu_search_passage_and_preview(engine, html):
    read(engine, (html / "book/index.html").as_uri())
    engine.find(".bar .menu-button").click()
    engine.find("#menu input").send_keys("Praezision" + Keys.ENTER)
    assert engine.text("ul.search a") == "Präzision"
    engine.find("ul.search a[href*='konfusionsmatrix']").click()
    engine.wait_for("document.querySelector('mjx-math') && document.readyState === 'complete'")
    engine.wait_for(IN_VIEW)
    engine.run(TAP, engine.find("article a[href*='#term-']"))
    assert engine.text(".preview dd")
    engine.back()
    assert engine.text("ul.search a") == "Präzision"


def test_formulas_are_set_and_the_page_fits(engine, site):
    read(engine, f"{site}/book/shapley.html")
    assert engine.run("return document.querySelectorAll('mjx-math').length") > 10
    assert engine.run("return document.querySelectorAll('mjx-merror').length") == 0
    assert engine.run("return document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("konfusionsmatrix", ["praevalenz"]),
        ("roc-auc", ["trennung", "schwellwert"]),
        ("anpassung", ["anpassung"]),
        ("shapley", ["fall"]),
    ],
)
def test_sliders_redraw_and_agree_with_their_labels_after_back(engine, site, page, names):
    def state(name):
        stage = engine.find(f".stage.{name}")
        values = "return [...arguments[0].querySelectorAll('input')].map(input => input.value)"
        return engine.run(values, stage), engine.text(f".stage.{name}")

    read(engine, f"{site}/book/{page}.html")
    states = {}
    for name in names:
        before = state(name)
        engine.find(f".stage.{name} [type=range]").send_keys(Keys.ARROW_RIGHT)
        states[name] = before, state(name)
        assert all(old != new for old, new in zip(*states[name], strict=True))
        drawn = f"[...document.querySelectorAll('.stage.{name} svg')].map(s => s.getBBox().width)"
        assert min(engine.run(f"return {drawn}")) > 100
    engine.find(".brand").click()
    engine.find(".cover")
    engine.back()
    for name in names:
        assert state(name) in states[name]


def test_an_own_game_is_solved(engine, site):
    read(engine, f"{site}/book/shapley.html")
    engine.find(".baukasten select").send_keys(Keys.END)
    for position, value in enumerate(["-1,5", "0", "0", "0", "0", "0", "0", "3"], 1):
        retype(engine.find(f".baukasten .field:nth-child({position}) input"), value)
    engine.find(".baukasten .quiet button").click()
    assert engine.text(".baukasten .mean") == "Mittel+1,5+1,5+1,5"


def test_a_task_is_checked_and_remembered(engine, site):
    read(engine, f"{site}/book/ueben.html#vier-felder")
    engine.find("#answer-0").send_keys("123456")
    engine.find(".practice button.check").click()
    assert engine.text(".practice li.wrong #feedback-0")
    engine.find(".practice button.reveal").click()
    engine.find(".practice .working mjx-math")
    read(engine, f"{site}/book/zusammenfassung.html")
    assert engine.text(".progress .wrong a")


def test_back_closes_an_enlarged_figure(engine, site):
    read(engine, address := f"{site}/book/konfusionsmatrix.html")
    engine.find(".figure-enlarge").click()
    engine.find("dialog[open]")
    engine.run("history.back()")
    engine.wait_for("!document.querySelector('dialog[open]')")
    assert engine.run("return location.href") == address


def test_slides_turn_by_key_and_an_explorable_runs_on_one(engine, html):
    engine.resize(1280)
    read(engine, (html / "book/vorlesung-1.html").as_uri() + "#/ausprobieren-schwellwert")
    engine.find(".deck-ready")
    before = engine.text(".present .stage")
    slider = engine.find(".present [type=range]")
    slider.send_keys(Keys.ARROW_RIGHT)
    assert engine.text(".present .stage") != before
    slider.send_keys(Keys.PAGE_DOWN)
    engine.wait_for("!document.querySelector('.present .stage')")
    assert engine.run("return document.querySelectorAll('mjx-merror').length") == 0
    cut_off = """return [...document.querySelectorAll(".slide > .text:not(:has(.explorable))")]
        .filter(text => text.scrollHeight > text.clientHeight).map(text => text.parentNode.id)"""
    assert engine.run(cut_off) == []
    engine.resize(PHONE)
