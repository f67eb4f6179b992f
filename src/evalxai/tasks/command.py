"""`evalxai exam`: reads the options, guards the folder and writes the files."""

import re
import sys
from getopt import GetoptError, gnu_getopt
from pathlib import Path
from runpy import run_path
from typing import NoReturn

from evalxai.__main__ import PACKAGE, SOURCES
from evalxai.tasks.catalogue import task_types
from evalxai.tasks.exam import MINUTES, Exam, compose
from evalxai.tasks.moodle import moodle_xml
from evalxai.tasks.paper import TexError, documents, typeset
from evalxai.tasks.sources import Book
from evalxai.tasks.task import TaskType

HELP = f"""\
Aufruf: evalxai exam ORDNER --seed ZAHL [Optionen]

Schreibt Klausuren, ihre Lösungen mit Punkteschema und moodle.xml in einen neuen
oder leeren Ordner. Die PDFs brauchen TeX.

  --seed ZAHL      Startwert. Wer ihn kennt, kann die Klausur erzeugen:
                   Wählen Sie eine lange Zahl und halten Sie sie geheim.
  --minutes ZAHL   Bearbeitungszeit; sonst {MINUTES}, oder was die Themen hergeben
  --topics A,B     nur diese Themen oder Aufgabentypen; jedes kommt vor
  --variants ZAHL  Zahl der Varianten; sonst 2
  --add DATEI      nimmt eigene Aufgabentypen aus einer Python-Datei hinzu
  --list           nennt die Themen und Aufgabentypen
  -h, --help       zeigt diese Hilfe"""
OPTIONS = ["seed=", "minutes=", "topics=", "variants=", "add=", "list", "help"]


def misuse(fault: str) -> NoReturn:
    print(fault, HELP.splitlines()[0], sep="\n", file=sys.stderr)
    sys.exit(2)


def whole(option: str, text: str) -> int:
    if not re.fullmatch(r"\d+", text):
        misuse(f"Nach {option} gehört eine ganze Zahl ohne Vorzeichen, nicht „{text}“.")
    return int(text)


def check_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(
            f"„{folder}“ gibt es schon und ist kein leerer Ordner. Nichts wurde überschrieben; "
            "wählen Sie einen neuen Namen."
        )
    books = [parent for parent in folder.parents if (parent / "_toc.yml").is_file()]
    public = [PACKAGE, *(book / part for book in books for part in ("book", "src"))]
    if "_build" in folder.parts or any(map(folder.is_relative_to, public)):
        raise ValueError(
            f"Aus „{folder}“ könnte die Klausur mit dem Buch veröffentlicht werden. Wählen Sie "
            "einen Ordner außerhalb von _build, book und src."
        )


def load(file: str) -> dict[str, object]:
    if not Path(file).expanduser().is_file():
        raise ValueError(f"Die Datei „{file}“ gibt es nicht.")
    namespace = run_path(str(Path(file).expanduser()))
    if not any(isinstance(value, TaskType) for value in namespace.values()):
        raise ValueError(f"In „{file}“ steht keine Funktion mit @task_type.")
    return namespace


def list_types(types: list[TaskType]) -> None:
    for topic in dict.fromkeys(kind.topic for kind in types):
        print(topic)
        for kind in (kind for kind in types if kind.topic == topic):
            print(f"  {kind.name:<20}{kind.minutes:>3} Minuten  {kind.title}")


def write(exam: Exam, folder: Path) -> None:
    book = Book(SOURCES / "book")
    sources, xml = documents(exam, book), moodle_xml(exam, book)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "moodle.xml").write_bytes(xml)
    try:
        pdfs = {f"{name}.pdf": typeset(source) for name, source in sources.items()}
    except TexError as error:
        sys.exit(
            f"{error}\nGeschrieben wurde nur {folder / 'moodle.xml'}. Derselbe Startwert ergibt "
            "später in einem neuen Ordner dieselbe Klausur."
        )
    for name, content in pdfs.items():
        (folder / name).write_bytes(content)
    tasks = exam.papers["A"]
    print(f"Klausur für {exam.minutes} Minuten, {sum(task.points for _, task in tasks)} Punkte:")
    print(*(f"  {n}. {kind.title}" for n, (kind, _) in enumerate(tasks, 1)), sep="\n")
    print(f"In {folder} stehen {', '.join(pdfs)} und moodle.xml.")


def run(given: list[tuple[str, str]], folders: list[str]) -> None:
    def values(option: str) -> list[str]:
        return [value for name, value in given if name == option]

    if values("-h") or values("--help"):
        return print(HELP)
    types = task_types(map(load, values("--add")))
    if values("--list"):
        return list_types(types)
    numbers = {o[2:]: whole(o, v) for o, v in given if o in ("--seed", "--minutes", "--variants")}
    if len(folders) != 1 or not folders[0]:
        misuse("Nennen Sie genau einen Ordner. Mehrere Themen trennt ein Komma ohne Leerzeichen.")
    if "seed" not in numbers:
        misuse("Es fehlt --seed. Eine Vorgabe gibt es nicht, sonst kennte jeder die Klausur.")
    folder = Path(folders[0]).expanduser().resolve()
    check_folder(folder)
    topics = [name.strip() for value in values("--topics") for name in value.split(",")]
    write(compose(types, topics=topics, **numbers), folder)


def main(arguments: list[str]) -> None:
    try:
        run(*gnu_getopt(arguments, "h", OPTIONS))
    except GetoptError as error:
        fault = "Es fehlt der Wert nach" if f"{error.opt}=" in OPTIONS else "Unbekannte Option:"
        misuse(f"{fault} {'--' if len(error.opt) > 1 else '-'}{error.opt}")
    except BrokenPipeError:
        raise
    except OSError as error:
        sys.exit(f"„{error.filename}“ lässt sich nicht lesen oder schreiben: {error.strerror}")
    except ValueError as error:
        sys.exit(str(error))
