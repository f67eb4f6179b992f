"""Self-test questions: `{question}` holds one paragraph and a list of choices.

A choice opens with "[ ]", or "[x]" if it is the right one; its further paragraphs say why. The
directive makes two ordinary boxes, question and answer, which every format can show. The HTML
turns them into radio buttons, and CSS alone picks the feedback.
"""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from chapter.html.markup import html

LETTERS = "abcde"  # quiz.css has one rule for each
MARKS = {"[x] ": True, "[ ] ": False}


class Question(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        content = self.parse_content_to_nodes()
        if [type(node) for node in content] != [nodes.paragraph, nodes.bullet_list]:
            raise self.error("Eine Frage besteht aus einem Absatz und einer Liste von Antworten.")
        text, items = content
        if not 2 <= len(items.children) <= len(LETTERS):
            raise self.error(f"Eine Frage braucht 2 bis {len(LETTERS)} Antworten.")
        choices, unordered = zip(*map(self.split, LETTERS, items.children), strict=True)
        reasons = sorted(unordered, key=lambda reason: "wrong" in reason["classes"])
        if sum(choice["right"] for choice in choices) != 1:
            raise self.error("Genau eine Antwort muss mit [x] als richtig markiert sein.")
        number = self.env.new_serialno("question") + 1
        self.env.metadata[self.env.docname]["has_questions"] = True
        title = nodes.title("", f"Frage {number}")
        answer_title = nodes.title("", f"Antwort zu Frage {number}")
        return [
            nodes.admonition("", title, text, *choices, classes=["question"], number=number),
            nodes.admonition("", answer_title, *reasons, classes=["answer", "dropdown"]),
        ]

    def split(self, letter: str, item: Any) -> tuple[nodes.paragraph, nodes.container]:
        """A list item as the choice and its reason."""
        if len(item) < 2 or not all(isinstance(part, nodes.paragraph) for part in item):
            raise self.error(f"Auf Antwort {letter}) muss ein Absatz mit der Begründung folgen.")
        choice, *reason = item.children
        opening = str(choice[0])
        if (right := MARKS.get(opening[:4])) is None:
            raise self.error(f"Antwort {letter}) muss mit [ ] oder [x] beginnen.")
        choice[0:1] = [nodes.strong("", f"{letter})"), nodes.Text(opening[3:])]
        choice["right"] = right
        verdict = nodes.strong("", f"{letter}) ist {'richtig' if right else 'falsch'}.")
        reason[0][0:0] = [verdict, nodes.Text(" ")]
        classes = ["reason", f"reason-{letter}", "right" if right else "wrong"]
        return choice, nodes.container("", *reason, classes=classes)


def as_form(question: Any, answer: Any) -> nodes.container:
    """Feedback waits for "Antwort prüfen", since arrow keys select each choice that they pass."""
    title, text, *choices = question.children
    name = f"frage-{question['number']}"
    for letter, choice in zip(LETTERS, choices, strict=False):
        kind = "right" if choice["right"] else "wrong"
        control = f'<input type="radio" name="{name}" value="{letter}" class="{kind}">'
        choice[:] = [html(f"<label>{control}<span>"), *choice.children, html("</span></label>")]
    return nodes.container(
        "",
        html(f'<fieldset><legend><span class="admonition-title">{title.astext()}</span> '),
        nodes.inline("", "", *text.children),
        html("</legend>"),
        *choices,
        html('</fieldset><div aria-live="polite"><details><summary>Antwort prüfen</summary>'),
        nodes.paragraph("", "Wählen Sie zuerst eine Antwort.", classes=["unanswered"]),
        *answer.children[1:],
        html("</details></div>"),
        classes=["admonition", "question"],
        ids=[name],
    )


def arrange(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """On paper nothing folds, so the answers follow the section's last question."""
    # For LaTeX, each box has been wrapped in a container with the same classes.
    for question in list(doctree.findall(nodes.Element)):
        if "question" in question["classes"] and "question" not in question.parent["classes"]:
            parent = question.parent
            answer = parent.pop(parent.index(question) + 1)
            if app.builder.format == "html":
                parent.replace(question, as_form(question, answer))
            else:
                parent.append(answer)


def add_style(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if app.env.metadata.get(page, {}).get("has_questions"):
        app.add_css_file("quiz.css")


def setup(app: Sphinx) -> None:
    app.setup_extension("chapter.html.exercises")
    app.add_directive("question", Question)
    app.connect("doctree-resolved", arrange)  # after the notebooks have read the plain boxes
    app.connect("html-page-context", add_style)
