"""A progress bar for long steps, wherever somebody is watching."""

import sys
from collections.abc import Iterable, Iterator
from threading import Lock
from typing import TypeVar

from tqdm import tqdm

Step = TypeVar("Step")

DELAY = 2  # seconds
_SHOWING = Lock()


def progress(steps: Iterable[Step], description: str, total: int | None = None) -> Iterator[Step]:
    """Appears after a delay, in a terminal or notebook only, and not within another bar."""
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    if not ((in_notebook or sys.stderr.isatty()) and _SHOWING.acquire(blocking=False)):
        yield from steps
        return
    layout = "{desc}: {percentage:3.0f} % |{bar}| noch {remaining}"
    try:
        yield from tqdm(steps, description, total, leave=False, delay=DELAY, bar_format=layout)
    finally:
        _SHOWING.release()
