"""The variants on the practice page, as data for its script."""

from typing import Any
from zlib import crc32

from evalxai.tasks.catalogue import on_site, task_types
from evalxai.tasks.render import html, html_line
from evalxai.tasks.task import Step, Task


def _step(step: Step) -> dict[str, Any]:
    return {
        "ask": html_line(step.ask),
        "value": round(float(step.value), 6),
        "margin": step.margin,
        "points": step.points,
        "solution": html(step.solution),
        "mistakes": [[html_line(text), round(float(v), 6)] for text, v in step.mistakes.items()],
    }


def _variant(task: Task) -> dict[str, Any]:
    """Saved answers find their variant by its id, also after the book has changed."""
    key = crc32(repr((task.text, task.answers)).encode())
    return {"id": key, "text": html(task.text), "steps": list(map(_step, task.steps))}


def practice() -> list[dict[str, Any]]:
    return [
        {
            "name": kind.name,
            "title": kind.title,
            "passage": kind.passage,
            "minutes": kind.minutes,
            "variants": list(map(_variant, on_site(kind))),
        }
        for kind in task_types()
    ]
