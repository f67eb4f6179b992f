"""Note the files that a page opens and the folders that it lists, through Python's audit events."""

import os
import site
import sys
from importlib.util import source_from_cache
from typing import Any

# Installed libraries are known by their versions, and the system's files are no data.
FOREIGN = tuple(
    os.path.join(folder, "")
    for folder in (
        *site.getsitepackages(),
        site.getusersitepackages(),
        os.path.dirname(os.__file__),
        *("/dev", "/proc", "/sys"),
    )
)


def is_private(name: str) -> bool:
    """Of git, an editor, Python or a build."""
    return name.startswith((".", "#")) or name.endswith("~") or name in ("_build", "__pycache__")


def stamp(path: str) -> str:
    """Differs after every change to a file, even one that was undone; "" if there is none."""
    try:
        if os.path.isdir(path):
            return "/".join(sorted(name for name in os.listdir(path) if name != "__pycache__"))
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


class Files:
    def __init__(self) -> None:
        self.read: dict[str, str] = {}  # each with its stamp when it was first opened
        self.written: set[str] = set()

    def note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.listdir", "os.scandir") or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[0] or "."))
        if os.path.join(path, "").startswith(FOREIGN) or path in self.written:
            return
        if event != "open":
            caller = sys._getframe(1).f_globals.get("__name__", "")
            if "importlib" in caller or caller == __name__:  # every import lists the page's folder
                return
        elif arguments[2] & (os.O_WRONLY | os.O_CREAT):
            return self.written.add(path)
        elif os.path.basename(os.path.dirname(path)) == "__pycache__":
            if not path.endswith(".pyc"):
                return
            path = source_from_cache(path)
        if path not in self.read:
            self.read[path] = stamp(path)
