"""The `evalxai` command. Each subcommand imports what it needs, so that help comes at once."""

import gc
import os
import shutil
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from io import TextIOWrapper
from pathlib import Path

HELP = """\
Aufruf: evalxai praxis | book ORDNER | preview [--port N] | exam ORDNER --seed N

Das Lehrbuchkapitel „3.4 Evaluation & erklärbare KI“.

  praxis       rechnet die Studie des Kapitels und gibt ihren Bericht aus
  book ORDNER  kopiert die Quellen des Buchs in einen neuen oder leeren Ordner
               und baut es dort; die Webseiten stehen dann in ORDNER/_build/html
  preview      zeigt das Buch im aktuellen Ordner als Entwurf auf 127.0.0.1,
               Port 8000, und erneuert ihn bei jedem Speichern
  exam         schreibt Klausuren und Fragen für Moodle; mehr mit exam --help
  --version    zeigt die Version
  -h, --help   zeigt diese Hilfe"""

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the book inside the package; in a checkout it lies beside src/.
SOURCES = PACKAGE / "_book" if (PACKAGE / "_book").is_dir() else PACKAGE.parents[1]
# jupyter-book of this very environment, whether or not it is on PATH.
JUPYTER_BOOK = [sys.executable, "-P", "-c", "from jupyter_book.cli.main import main; main()"]


def copy_sources(folder: Path) -> None:
    """Lay out the book and the package, whose code its pages show, as in a checkout."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        sys.exit(
            f"„{folder}“ gibt es schon und ist kein leerer Ordner. Nichts wurde überschrieben; "
            "wählen Sie einen neuen Namen."
        )
    if folder.is_relative_to(SOURCES / "book") or folder.is_relative_to(PACKAGE):
        sys.exit(f"„{folder}“ liegt in den Quellen selbst. Wählen Sie einen Ordner außerhalb.")
    ignore = shutil.ignore_patterns("__pycache__", "_book")
    shutil.copytree(SOURCES / "book", folder / "book", ignore=ignore)
    shutil.copytree(PACKAGE, folder / "src" / PACKAGE.name, ignore=ignore)
    for name in ("_config.yml", "_toc.yml"):
        shutil.copyfile(SOURCES / name, folder / name)


def need_jupyter_book() -> None:
    if not find_spec("jupyter_book"):
        sys.exit(
            "Zum Bauen fehlt Jupyter Book. Installieren Sie es im Ordner mit den Quellen des "
            "Kapitels: pip install -r requirements.txt"
        )


def preview(port: str) -> None:
    """The server is part of the book's extension, which lies beside the pages."""
    root = Path.cwd().resolve()
    extension = root / "book" / "_ext"
    if not (port.isdecimal() and int(port) < 2**16):
        sys.exit(f"„{port}“ ist kein Port. Erwartet wird eine Zahl wie 8000.")
    if not (extension / "chapter").is_dir():
        sys.exit(
            f"In „{root}“ liegt das Buch nicht. Wechseln Sie in den Ordner mit _config.yml, "
            "oder legen Sie mit „evalxai book ORDNER“ einen an."
        )
    need_jupyter_book()
    sys.path.insert(0, str(extension))
    import_module("chapter.run.preview").main(root, int(port))


def book(folder: Path) -> None:
    need_jupyter_book()
    try:
        copy_sources(folder)
    except OSError as error:
        sys.exit(f"Der Ordner „{folder}“ lässt sich nicht anlegen: {error}")
    if subprocess.run([*JUPYTER_BOOK, "build", "."], cwd=folder).returncode:
        sys.exit(f"Das Buch in „{folder}“ ließ sich nicht bauen. Die Ursache steht weiter oben.")
    print(f"Das Buch ist fertig: {folder / '_build' / 'html' / 'index.html'}")


def run(arguments: list[str]) -> None:
    match arguments:
        case ["exam", *options]:
            from evalxai.tasks.command import main as exam

            exam(options)
        case [*_, "-h" | "--help"]:
            print(HELP)
        case ["--version"]:
            from importlib.metadata import version

            print("evalxai", version("evalxai-kapitel"))
        case ["praxis"]:
            gc.disable()  # searching the libraries for garbage, now and on exit, takes a sixth
            from evalxai.report import praxis

            gc.freeze()
            gc.enable()
            print(praxis())
        case ["book", folder] if folder and not folder.startswith("-"):
            book(Path(folder).expanduser().resolve())
        case ["preview"]:
            preview("8000")
        case ["preview", "--port", port]:
            preview(port)
        case ["preview", option] if option.startswith("--port="):
            preview(option.removeprefix("--port="))
        case _:
            faults = {"": "Es fehlt ein Befehl.", "book": "Nach „book“ fehlt der Ordner."}
            given = " ".join(arguments).strip()
            print(faults.get(given, f"Unbekannter Aufruf: {given}"), file=sys.stderr)
            print(HELP.splitlines()[0], file=sys.stderr)
            sys.exit(2)


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        if sys.stdout.isatty():
            sys.stdout.reconfigure(errors="replace")
        else:  # a file or pipe gets the same bytes on every system
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # as in `evalxai praxis | head`; Python would flush again on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


if __name__ == "__main__":
    main()
