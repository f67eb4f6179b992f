"""notebooks.zip: the notebooks with all that they need on a student's computer.

The package goes in as a folder of source that pip installs. Its name is on no package index.
"""

import ast
import importlib.metadata
import json
import sys
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import NormalizedName, canonicalize_name
from sphinx.application import Sphinx

from chapter.archive import zipped
from chapter.export.cells import parse
from chapter.run.sources import folder_of
from chapter.version import DISTRIBUTION

PACKAGE_FOLDER = "paket"
# The command and the generator of exams stay with the lecturer, unless a notebook imports them.
FOR_LECTURERS = {"__main__.py", "_book", "tasks"}
PINNED_FOR = 'python_version < "3.14"'  # a later Python may find no wheels for the pins
PYPROJECT = """\
[build-system]
requires = ["hatchling>=1.25"]
build-backend = "hatchling.build"

[project]
name = "{name}"
version = "{version}"
classifiers = ["Private :: Do Not Upload"]
requires-python = ">=3.11"
dependencies = {dependencies}

[tool.hatch.build.targets.wheel]
include = ["src"]
sources = ["src"]
"""
REQUIREMENTS = f"""\
# In diesem Ordner aufrufen: pip install -r requirements.txt
./{PACKAGE_FOLDER}
ipywidgets>=8  # für Fortschrittsbalken
jupyterlab>=4
"""


def imports(sources: Iterable[str]) -> set[str]:
    found = set()
    for node in (node for source in sources for node in ast.walk(parse(source))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            found |= {f"{node.module}.{alias.name}" for alias in node.names}
    return found


def dependencies(app: Sphinx) -> list[str]:
    """The package's own, without its extras'. A checkout may be newer than what is installed."""
    if (project := Path(app.srcdir, "pyproject.toml")).exists():
        return tomllib.loads(project.read_text("utf-8"))["project"]["dependencies"]
    return [line for line in importlib.metadata.requires(DISTRIBUTION) or [] if "extra" not in line]


def pins(app: Sphinx, wanted: set[NormalizedName]) -> Iterator[str]:
    """With the book's versions of the libraries, the notebooks give the book's numbers."""
    file = Path(app.srcdir, "requirements.txt")
    for line in file.read_text("utf-8").splitlines() if file.exists() else []:
        pin, _, marker = (part.strip() for part in line.partition("#")[0].partition(";"))
        if "==" in pin and canonicalize_name(pin.partition("==")[0]) in wanted:
            yield f"{pin} ; {PINNED_FOR}" + (f" and ({marker})" if marker else "")


def files_below(path: Path, left_out: Iterable[str] = ()) -> dict[str, bytes]:
    """A module's or a package's files, by their path from the folder that holds it."""
    skipped = {"__pycache__", *left_out}
    names = {file.relative_to(path.parent): file for file in sorted([path, *path.rglob("*")])}
    return {
        name.as_posix(): file.read_bytes()
        for name, file in names.items()
        if file.is_file() and not any(part in skipped or part[0] == "." for part in name.parts)
    }


def own_code(
    app: Sphinx, imported: set[str], folders: list[Path]
) -> tuple[dict[str, bytes], set[str]]:
    """The package and the project's other modules in use; and the names of all other imports."""
    package = app.config.chapter_package
    parts = {name.split(".")[1] for name in imported if name.startswith(f"{package}.")}
    files = files_below(folder_of(package, app), FOR_LECTURERS - parts)
    seen, foreign = {package, *sys.stdlib_module_names}, set()
    while waiting := {name.partition(".")[0] for name in imported} - seen:
        seen.add(name := min(waiting))
        places = [folder / form for folder in folders for form in (f"{name}.py", name)]
        if path := next((p for p in places if p.is_file() or any(p.glob("*.py"))), None):
            files |= (more := files_below(path))
            imported |= imports(c.decode("utf-8-sig") for f, c in more.items() if f.endswith(".py"))
        else:
            foreign.add(name)
    return files, foreign


def write_bundle(app: Sphinx, target: Path, files: dict[str, bytes], folders: list[Path]) -> None:
    """`files` are the notebooks and their data; `folders` are where their pages lie."""
    notebooks = [json.loads(content) for name, content in files.items() if name.endswith(".ipynb")]
    cells = (cell for notebook in notebooks for cell in notebook["cells"])
    imported = imports("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    code, foreign = own_code(app, imported, [Path(app.srcdir, "src"), *folders])

    required = dependencies(app)
    names = {canonicalize_name(Requirement(line).name) for line in required}
    further: set[NormalizedName] = set()
    if unknown := {name for name in foreign if name.lower() not in {*names, "sklearn"}}:
        providers = importlib.metadata.packages_distributions()  # slow
        further = {
            canonicalize_name(d) for name in unknown for d in providers.get(name, [])
        } - names
    project = PYPROJECT.format(
        name=DISTRIBUTION, version=app.config.version, dependencies=json.dumps(required, indent=4)
    )
    lines = [*sorted(further), *pins(app, names | further)]
    files = {
        "requirements.txt": (REQUIREMENTS + "".join(f"{line}\n" for line in lines)).encode(),
        **dict(sorted(files.items())),
        f"{PACKAGE_FOLDER}/pyproject.toml": project.encode(),
        **{f"{PACKAGE_FOLDER}/src/{name}": content for name, content in code.items()},
    }
    target.write_bytes(zipped(files))
