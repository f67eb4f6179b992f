"""Exercises and self-test, as a reader meets them."""

import re

import pytest
from playwright.sync_api import expect

from projects import build, built, need_tex, small_project

QUESTION = """
:::{question}
Ist $1 < 2$ & wahr?

- [ ] Nie <

  Grund eins.
- [x] *Immer*

  Grund zwei.
- [ ] Manchmal

  Grund drei.
:::
"""
EXERCISES = """
:::{exercise} Erste
:label: auf-eins
Text
:::

:::{solution} auf-eins
:class: dropdown
Weg eins
:::

:::{exercise} Zweite
:label: auf-zwei
Nach {numref}`auf-eins`.
:::

:::{solution-start} auf-zwei
:class: dropdown
:::

```{code-cell}
print(6 * 7)
```

:::{solution-end}
:::
"""
FAULTS = {
    "Genau eine Antwort": [QUESTION.replace("[x]", "[ ]"), QUESTION.replace("[ ]", "[x]")],
    "Antwort b) muss mit [ ] oder [x]": [QUESTION.replace("[x] ", "")],
    "Auf Antwort c) muss ein Absatz": [QUESTION.replace("  Grund drei.", "")],
    "2 bis 5 Antworten": [":::{question}\nWas?\n\n- [x] Das\n\n  Darum.\n:::\n"],
    "aus einem Absatz und einer Liste": [":::{question}\nWas?\n:::\n"],
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = small_project(
        tmp_path_factory.mktemp("practice"),
        index="# Start",
        quiz=f"# Quiz\n\n```{{code-cell}}\nx = 1\n```\n{QUESTION}{QUESTION}",
        tasks=f"# Aufgaben\n{EXERCISES}",
    )
    return built(folder)


@pytest.fixture
def pages(project):
    return project / "_build" / "html" / "book"


def reasons(question):
    return question.locator("[aria-live=polite] .reason:visible")


def test_keyboard_chooses_without_giving_the_answer_away(visit, pages):
    page = visit(pages / "quiz.html").page
    first = page.locator("#frage-1")
    first.get_by_role("radio", name="a) Nie <").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(first.get_by_role("radio", name="c) Manchmal")).to_be_checked()
    expect(reasons(first)).to_have_count(0)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(reasons(first)).to_have_text(["c) ist falsch. Grund drei."])
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("ArrowUp")
    expect(reasons(first)).to_have_text(
        ["b) ist richtig. Grund zwei.", "a) ist falsch. Grund eins.", "c) ist falsch. Grund drei."]
    )


def test_touch_works_without_javascript_and_questions_are_independent(visit, pages):
    page = visit(pages / "quiz.html", width=360, javascript=False, has_touch=True).page
    first, second = (page.locator(f"#frage-{number}") for number in (1, 2))
    expect(second.get_by_role("group", name=re.compile("Frage 2 Ist .* & wahr"))).to_be_visible()
    for question in (first, second):
        question.get_by_text("Antwort prüfen").tap()
        expect(question.get_by_text("Wählen Sie zuerst")).to_be_visible()
    first.get_by_text("Nie <").tap()
    expect(reasons(first)).to_have_text(["a) ist falsch. Grund eins."])
    expect(reasons(second)).to_have_count(0)
    second.get_by_text("Immer").tap()
    expect(first.get_by_role("radio", name="Nie")).to_be_checked()
    expect(first.get_by_text("Wählen Sie zuerst")).to_be_hidden()


def test_only_a_page_with_questions_loads_their_style(pages):
    assert "quiz.css" in (pages / "quiz.html").read_text("utf-8")
    assert "quiz.css" not in (pages / "tasks.html").read_text("utf-8")


def test_notebook_folds_the_answers(pages):
    text = (pages.parent / "notebooks" / "quiz.ipynb").read_text("utf-8")
    order = ["Frage 1", "**b)** *Immer*", "<details>", "b) ist richtig", "</details>", "Frage 2"]
    assert sorted(order, key=text.index) == order
    assert "[x]" not in text and "<input" not in text


def test_on_paper_the_answers_follow_all_questions(project):
    need_tex()
    built(project, "--builder", "latex")
    tex = "".join(file.read_text("utf-8") for file in project.glob("_build/latex/*.tex"))
    order = ["{Frage 1}", "{Frage 2}", "{Antwort zu Frage 1}", "Grund", "{Antwort zu Frage 2}"]
    assert sorted(order, key=tex.index) == order


def test_a_faulty_question_fails_the_build(tmp_path):
    faulty = "\n".join(question for questions in FAULTS.values() for question in questions)
    result = build(small_project(tmp_path, index=f"# Start\n{faulty}"))
    assert result.returncode != 0
    errors = [line for line in result.stdout.splitlines() if "index.md" in line]
    for message, questions in FAULTS.items():
        assert sum(message in line for line in errors) == len(questions), result.stdout


def test_exercises_are_german_numbered_and_folded(visit, pages):
    page = visit(pages / "tasks.html").page
    expect(page.locator(".exercise .admonition-title")).to_have_text(
        ["Aufgabe 3.4.1 (Erste)", "Aufgabe 3.4.2 (Zweite)"]
    )
    expect(page.locator("#auf-zwei").get_by_role("link")).to_have_text("Aufgabe 3.4.1")
    expect(page.locator(".solution summary")).to_have_text(["Lösung", "Lösung"])
    expect(page.locator(".solution .cell_output")).to_be_hidden()
    page.locator(".solution summary").last.click()
    expect(page.locator(".solution .cell_output")).to_have_text("42", use_inner_text=True)
    ids = page.eval_on_selector_all("[id]", "all => all.map(element => element.id)")
    assert len(ids) == len(set(ids))


def test_every_question_of_the_book_explains_each_choice(visit):
    page = visit("book/zusammenfassung.html").page
    right = []
    for question in page.locator(".question").all():
        question.locator("summary").click()
        for radio in question.get_by_role("radio").all():
            radio.evaluate("radio => radio.click()")
            letter, verdict = radio.get_attribute("value"), reasons(question).first.inner_text()
            assert re.match(rf"{letter}\) ist (richtig|falsch)\. \S", verdict)
            right += letter * verdict.startswith(f"{letter}) ist richtig")
    assert len(right) == page.locator(".question").count() >= 15
    assert max(map(right.count, right)) <= len(right) / 3
