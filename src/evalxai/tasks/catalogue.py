"""All task types in the chapter's order, and the variants of them that the site shows."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from pkgutil import iter_modules

from evalxai.tasks import topics
from evalxai.tasks.task import Task, TaskType

ON_SITE = 30  # variants a type
ORDER = [
    "getrennte-daten", "konfusionsmatrix", "roc-auc", "anpassung",
    "black-box", "shapley", "wichtigkeit", "vertrauen",
]  # fmt: skip


def task_types(further: Iterable[Mapping[str, object]] = ()) -> list[TaskType]:
    """The types in `topics` and in further modules' namespaces. New topics come last."""
    names = [f"{topics.__name__}.{module.name}" for module in iter_modules(topics.__path__)]
    found: dict[str, TaskType] = {}
    for namespace in [*(vars(import_module(name)) for name in names), *further]:
        for kind in namespace.values():
            if isinstance(kind, TaskType) and found.setdefault(kind.name, kind) is not kind:
                raise ValueError(f"Zwei Aufgabentypen heißen „{kind.name}“.")
    return sorted(found.values(), key=lambda kind: [*ORDER, kind.topic].index(kind.topic))


def on_site(kind: TaskType) -> list[Task]:
    return kind.variants(ON_SITE, "site")
