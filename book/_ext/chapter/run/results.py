"""Keep each page's result, and reuse it only while nothing that it could depend on has changed.

A result depends on its program, on the installed versions and on every file of the project, since
a library or a subprocess can read one unseen. Two kinds of file count only for the pages that open
them: those made for Sphinx, and those that pages write.
"""

import hashlib
import importlib.metadata
import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

from chapter.run.inside.files import is_private, stamp
from chapter.run.program import Program, Result

FOR_SPHINX = (
    *(".md", ".ipynb", ".rst", "_toc.yml", ".bib"),
    *(".css", ".js", ".html", ".sty", ".png", ".jpg", ".jpeg", ".svg", ".pdf"),
)


def project_files(root: Path) -> dict[str, str]:
    files, seen = {}, set()
    for folder, folders, names in os.walk(root, followlinks=True):
        if "pyvenv.cfg" in names or (real := os.path.realpath(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = [name for name in folders if not is_private(name)]
        for name in names:
            if not (is_private(name) or name.lower().endswith(FOR_SPHINX)):
                path = os.path.join(folder, name)
                files[path] = stamp(path)
    return files


def installed() -> str:
    """A distribution's folder is named after its version, and new with each installation."""
    folders = (str(getattr(d, "_path", d)) for d in importlib.metadata.distributions())
    return repr((sys.version, sorted((Path(f).name, stamp(f"{f}/RECORD")) for f in folders)))


class Results:
    """The results in `folder`, as the project stands now. Those in `also` are only read."""

    def __init__(self, root: Path, folder: Path, also: Path | None = None) -> None:
        self.folder, self.files, self.installed = folder, project_files(root), installed()
        folder.mkdir(parents=True, exist_ok=True)
        self.notes = {
            file: json.loads(file.read_bytes())
            for place in filter(None, (also, folder))
            for file in place.glob("*.inputs")
        }
        self.written = {path for note in self.notes.values() for path in note["written"]}

    def key(self, docname: str, program: Program) -> str:
        return hashlib.sha256(f"{docname} {program} {self.installed}".encode()).hexdigest()[:32]

    def find(self, key: str) -> Path | None:
        for file, note in self.notes.items():
            if file.stem == key and self.holds(note["files"], note["read"]):
                return file.with_suffix(".json")
        return None

    def holds(self, files: dict[str, str], read: dict[str, str]) -> bool:
        changed = {path for path, _ in files.items() ^ self.files.items()}
        return changed <= self.written and all(stamp(path) == old for path, old in read.items())

    def load(self, key: str) -> Result | None:
        file = self.find(key)
        return Result(**json.loads(file.read_bytes())) if file else None

    def keep(self, key: str, result: Result) -> None:
        """The stamps date from before the run, so an edit during it spoils the result."""
        note = {"files": self.files, "read": result.read, "written": result.written}
        (self.folder / f"{key}.inputs").unlink(missing_ok=True)
        for suffix, content in (("json", asdict(result)), ("inputs", note)):
            # Renaming is atomic: a build that is killed leaves a whole result or none.
            partial = self.folder / f"{key}.partial"
            partial.write_text(json.dumps(content), "utf-8")
            partial.replace(self.folder / f"{key}.{suffix}")

    def keep_only(self, keys: set[str]) -> None:
        for file in sorted(self.folder.iterdir()):  # a result's inputs go first
            if file.stem not in keys:
                file.unlink()
