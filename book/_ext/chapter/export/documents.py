"""Which PDFs there are: the chapter, all exercises, and a sheet and its solutions a lecture."""

from dataclasses import dataclass

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from chapter.export.slides.library import library_of

EXERCISES = "book/aufgaben"
LECTURERS = "book/lehre"


@dataclass(frozen=True)
class Document:
    stem: str  # of its file
    name: str
    title: str
    docname: str = EXERCISES
    exercises: tuple[str, ...] = ()  # labels; all of them if there are none
    solutions: bool = False


def is_for_lecturers(env: BuildEnvironment, docname: str) -> bool:
    """These pages give away the questions, so the students' PDF leaves them out."""
    return docname == LECTURERS or bool({"deck", "plans"} & env.metadata[docname].keys())


def documents(app: Sphinx) -> list[Document]:
    title, library = app.config.html_title, library_of(app)
    found = [Document("kapitel", "Skript", title, app.config.root_doc, solutions=True)]
    if EXERCISES not in app.env.all_docs:
        return found
    found.append(Document("aufgabenblatt", "Alle Aufgaben", f"Aufgaben zu {title}"))
    decks = [docname for docname in app.env.collect_relations() if docname in library.decks]
    kinds = [("aufgabenblatt", "Aufgabenblatt", False), ("loesungen", "Lösungen zu Blatt", True)]
    for number, labels in enumerate(map(library.sheet, decks), 1):
        for stem, kind, solutions in kinds:
            if labels and not (solutions and app.config.hide_solutions):
                name = f"{kind} {number}"
                words = (f"{stem}-{number}", name, f"{title}: {name}")
                found.append(Document(*words, exercises=tuple(labels), solutions=solutions))
    return found
