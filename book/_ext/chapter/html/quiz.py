"""Self-test questions: `{question}` holds one paragraph and a list of choices.

A choice opens with "[ ]", or "[x]" if it is the right one; its further paragraphs say why. The
directive makes two ordinary boxes, question and answer, which every format can show. The HTML
turns them into radio buttons, and CSS alone picks the feedback.

The first reference in the right choice's reason names the passage to reread.
"""

from typing import Any
from zlib import crc32

from docutils import nodes
from sphinx import addnodes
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
        # A saved answer finds its question by this key, even if others are added before it.
        key = f"frage-{crc32(''.join(self.content).encode())}"
        links = [n for n in reasons[0].findall(addnodes.pending_xref) if n["refdomain"] == "std"]
        self.env.metadata[self.env.docname].setdefault("questions", []).append({
            "key": key,
            "title": f"Frage {number}",
            "anchor": f"frage-{number}",
            "passage": links[0]["reftarget"] if links else None,
        })  # fmt: skip
        title = nodes.title("", f"Frage {number}")
        answer_title = nodes.title("", f"Antwort zu Frage {number}")
        return [
            nodes.admonition(
                "", title, text, *choices, classes=["question"], number=number, key=key
            ),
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
    _, right, *wrong = answer.children
    if link := right.next_node(lambda n: isinstance(n, nodes.reference) and n.get("internal")):
        for reason in wrong:
            reason += nodes.paragraph("", "Nachlesen: ", link.deepcopy())
    return nodes.container(
        "",
        html(f'<fieldset data-key="{question["key"]}"><legend>'),
        html(f'<span class="admonition-title">{title.astext()}</span> '),
        nodes.inline("", "", *text.children),
        html("</legend>"),
        *choices,
        html('</fieldset><div aria-live="polite"><details><summary>Antwort prüfen</summary>'),
        nodes.paragraph("", "Wählen Sie zuerst eine Antwort.", classes=["unanswered"]),
        right,
        *wrong,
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
    if app.env.metadata.get(page, {}).get("questions"):
        app.add_css_file("quiz.css")


def setup(app: Sphinx) -> None:
    app.setup_extension("chapter.html.exercises")
    app.setup_extension("chapter.html.practice")
    app.add_directive("question", Question)
    app.connect("doctree-resolved", arrange)  # after the notebooks have read the plain boxes
    app.connect("html-page-context", add_style)
