"""The practice page and the overview, in a browser."""

import json

import pytest
from playwright.sync_api import expect

from evalxai.tasks import show
from evalxai.tasks.catalogue import on_site, task_types

PAGE = "book/ueben.html"
KEY = "evalxai-progress"
TYPES = {kind.name: kind for kind in task_types()}
COUNTS, SECOND = on_site(TYPES["vier-felder"])[:2]
FOREIGN = {"version": 0, "entries": {"gini": {"result": "right"}}}
REFUSE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('refused'); }})"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def solve(page, task):
    for position, answer in enumerate(task.answers):
        page.fill(f"#answer-{position}", answer)
    press(page, "Prüfen")


def listed(page, result):
    return page.locator(f".progress .{result}")


@pytest.fixture
def page(visit):
    page = visit(PAGE, width=360).page
    page.get_by_label("Aufgabe", exact=True).select_option("vier-felder")
    return page


def test_answers_are_read_as_people_type_them(page):
    cases = {
        (0.75, 0.005): {
            "right": ["0,75", "0.75", "75 %", "75%", "3/4", " ,75", "3 / 4", "=0,75", "75 Prozent"],
            "wrong": ["0,76", "-0,75", "4/3", "7,5", "750"],
            "unclear": ["", "75", "0,75 %", "drei", "3/0", "0,7,5", "1/2/3", "0x1", "0,7 5", "%"],
        },
        (-0.125, 0.005): {"right": ["−0,125", "-0.13", "- 0,12", "–1/8"], "wrong": ["0,125"]},
        (2030, 0): {
            "right": ["2030", "2.030", "2 030", "2,030", "2.030,00 €", "2030,0", "4060/2"],
            "wrong": ["2031", "2,03", "2030,4"],
        },
        (1.25, 0.02): {"right": ["1.250", "1,25 Prozentpunkte"], "unclear": ["1,25 %"]},
    }  # fmt: skip
    judge = "([texts, step]) => texts.map(text => [text, Answers.judge(text, step).verdict])"
    for (value, margin), verdicts in cases.items():
        step = {"value": value, "margin": margin, "mistakes": []}
        for verdict, texts in verdicts.items():
            assert dict(page.evaluate(judge, [texts, step])) == dict.fromkeys(texts, verdict)


def test_every_variant_takes_pythons_answers_and_fits_a_phone(visit):
    page = visit(PAGE, width=320).page
    work = """async ([key, variants]) => {
        const select = document.querySelector("#practice-type"), form = select.form, results = [];
        select.value = key;
        select.dispatchEvent(new Event("input"));
        form.querySelector(".reveal").click();
        await MathJax.typesetPromise();
        const edge = form.getBoundingClientRect().right;
        const faults = [...form.querySelectorAll("mjx-math, table, input, button")]
            .filter(node => node.getBoundingClientRect().right > edge)
            .concat(...form.querySelectorAll("mjx-merror"))
            .map(node => node.parentNode.textContent);
        const typeset = MathJax.typesetPromise;
        MathJax.typesetPromise = () => {};  // one variant a type shows that formulas are set
        for (const answers of variants) {
            answers.forEach((answer, i) => { form.querySelector(`#answer-${i}`).value = answer; });
            form.requestSubmit();
            results.push(form.querySelectorAll("li.right").length);
            form.querySelector(".fresh").click();
        }
        await MathJax.startup.promise;
        MathJax.typesetPromise = typeset;
        return [faults, results];
    }"""
    for name, kind in TYPES.items():
        answers = [task.answers for task in on_site(kind)]
        assert page.evaluate(work, [name, answers]) == [[], list(map(len, answers))], name
    expect(page.locator(".progress .score")).to_contain_text(f"{len(TYPES)} von {len(TYPES)} Aufg")


def test_a_classic_mistake_is_named_and_leads_to_the_passage_and_back(page):
    page.fill("#answer-3", show(COUNTS.steps[4].value))
    page.keyboard.press("Enter")
    feedback = page.locator("#feedback-3")
    expect(feedback).to_contain_text("Das ist der Recall")
    expect(page.locator(".working:visible")).to_have_count(0)
    feedback.get_by_role("link").click()
    expect(page.locator(":target")).to_be_attached()
    assert page.url.endswith("konfusionsmatrix.html#sec-konfusionsmatrix-masse")
    for move in (page.go_back, page.reload):
        move()
        expect(page.locator("#answer-3")).to_have_value(show(COUNTS.steps[4].value))
        expect(feedback).to_contain_text("Das ist der Recall")
        expect(listed(page, "wrong")).to_contain_text("Vier Felder und ihre Maße")


def test_only_an_unaided_first_attempt_sits(page):
    press(page, "Prüfen")  # empty fields are no attempt
    expect(listed(page, "wrong")).to_have_count(0)
    press(page, "Lösungsweg")
    expect(page.locator(".working:visible strong")).to_have_text(list(COUNTS.answers))
    solve(page, COUNTS)
    expect(page.locator(".summary")).to_contain_text("7 von 7 Punkten")
    expect(listed(page, "right")).to_have_count(0)
    press(page, "Neue Zahlen")
    expect(page.locator(".working:visible")).to_have_count(0)
    for answer in SECOND.answers:  # by keyboard from the top of the new task
        page.keyboard.press("Tab")
        page.keyboard.type(answer)
    page.keyboard.press("Enter")
    expect(listed(page, "right").get_by_role("link")).to_have_text(["Vier Felder und ihre Maße"])
    expect(listed(page, "wrong")).to_have_count(0)


def test_practice_and_self_test_share_one_overview_that_can_be_reset(page):
    solve(page, COUNTS)
    listed(page, "open").get_by_role("link", name="Frage 1", exact=True).click()
    first, second = page.locator("#frage-1"), page.locator("#frage-2")
    for question, choice in ((first, "wrong"), (second, "right")):
        question.locator(f"input.{choice}").first.check()
        question.locator("summary").click()
    passage = first.locator(".reason:visible").get_by_role("link").last.get_attribute("href")
    first.locator("input.right").check()  # too late
    page.reload()
    expect(first.locator(".reason.right")).to_be_visible()
    listed(page, "open").get_by_role("link", name="Gini-Wichtigkeit").click()
    expect(page.locator("#practice-type")).to_have_value("gini")
    expect(listed(page, "right").get_by_role("link")).to_have_text(
        [TYPES["vier-felder"].title, "Frage 2"]
    )
    expect(listed(page, "wrong").get_by_role("link").first).to_have_attribute("href", passage)
    assert json.loads(page.evaluate(f"localStorage['{KEY}']"))["version"] == 1
    press(page, "Falsche Fragen neu stellen")
    expect(second.locator("input:checked")).to_have_count(1)
    expect(first.locator("input:checked")).to_have_count(0)
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Stand löschen")
    expect(page.locator(".question input:checked, .progress .right")).to_have_count(0)
    assert page.evaluate(f"localStorage['{KEY}']") is None
    assert page.evaluate("[...Progress.tasks, ...Progress.questions].every(item => item.passage)")


@pytest.mark.parametrize(
    "script",
    [
        REFUSE,
        "Storage.prototype.setItem = () => { throw new Error('full'); }",
        f"localStorage['{KEY}'] = '{{kaputt'",
        f"localStorage['{KEY}'] = '{json.dumps(FOREIGN)}'",
    ],
    ids=["refused", "full", "damaged", "other version"],
)
def test_practice_works_whatever_the_storage_does(page, script):
    page.add_init_script(script)
    page.reload()
    solve(page, COUNTS)
    expect(listed(page, "right").get_by_role("link")).to_have_text(["Vier Felder und ihre Maße"])


def test_without_scripts_the_page_lists_its_passages_and_it_is_no_notebook(visit, html):
    page = visit(PAGE, javascript=False).page
    expect(page.locator(".practice td a")).to_have_count(len(TYPES))
    assert not (html / "notebooks" / "ueben.ipynb").exists()
