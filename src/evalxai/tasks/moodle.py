"""An exam's question bank in Moodle XML: a category a type, and one for the self-test."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from evalxai.tasks.exam import Exam
from evalxai.tasks.render import html, html_line
from evalxai.tasks.sources import Book, Question
from evalxai.tasks.task import Step, Task

CATEGORY = "Evaluation und erklärbare KI"
HOW = (
    "*Geben Sie Dezimalzahlen ein, ohne Prozentzeichen, Bruchstrich und Tausenderpunkt. Runden Sie "
    "auf drei Nachkommastellen.*"
)
# The importer splits a field at "~" and "}", then decodes the entities of its feedback once.
IN_FIELD = str.maketrans({sign: f"&#{ord(sign)};" for sign in "~}\\&"})


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    child = SubElement(parent, tag, attributes)
    SubElement(child, "text").text = text
    return child


def _category(name: str) -> Element:
    entry = Element("question", type="category")
    _text(entry, "category", f"{CATEGORY}/{name.replace('/', '//')}")
    return entry


def _entry(kind: str, name: str, text: str) -> Element:
    entry = Element("question", type=kind)
    _text(entry, "name", name)
    _text(entry, "questiontext", text, format="html")
    return entry


def _field(step: Step) -> str:
    def number(value: float) -> str:
        return f"{value:z.12g}:{step.margin:g}"

    mistakes = (
        f"~%0%{number(value)}#{html_line(text).translate(IN_FIELD)}"
        for text, value in step.mistakes.items()
    )
    return f"{{{step.points}:NUMERICAL:={number(step.value)}{''.join(mistakes)}}}"


def _cloze(name: str, task: Task, passage: str) -> Element:
    fields = "".join(f"<li><p>{html_line(s.ask)} {_field(s)}</p></li>" for s in task.steps)
    workings = "".join(f"<li>{html(step.solution)}</li>" for step in task.steps)
    entry = _entry("cloze", name, f'{html(task.text)}<ol type="a">{fields}</ol>{html(HOW)}')
    feedback = f'<ol type="a">{workings}</ol>{html(f"Nachlesen: {passage}.")}'
    _text(entry, "generalfeedback", feedback, format="html")
    return entry


def _multiple_choice(name: str, question: Question) -> Element:
    entry = _entry("multichoice", name, html(question.text))
    for tag, value in {"defaultgrade": "1", "single": "true", "shuffleanswers": "true"}.items():
        SubElement(entry, tag).text = value
    for choice in question.choices:
        fraction = "100" if choice.right else "0"
        answer = _text(entry, "answer", html(choice.text), fraction=fraction, format="html")
        _text(answer, "feedback", html(choice.reason), format="html")
    return entry


def _entries(exam: Exam, book: Book) -> Iterator[Element]:
    for kind, tasks in exam.bank.items():
        yield _category(kind.title)
        for number, task in enumerate(tasks, 1):
            yield _cloze(f"{kind.title} ({number:02})", task, book.passage(kind.passage))
    yield _category("Selbsttest (öffentlich)")
    for number, question in enumerate(book.self_test(), 1):
        yield _multiple_choice(f"Selbsttest ({number:02})", question)


def moodle_xml(exam: Exam, book: Book) -> bytes:
    quiz = Element("quiz")
    quiz.extend(list(_entries(exam, book)))
    indent(quiz)
    return tostring(quiz, encoding="UTF-8", xml_declaration=True)
