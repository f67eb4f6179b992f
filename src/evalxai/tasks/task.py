"""What a task consists of, and how sound variants of it are drawn.

All texts are Markdown with tables and `$maths$`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from math import isfinite
from numbers import Integral
from random import Random

from evalxai.formatting import Table, num, plain

TOLERANCE = 0.005  # two decimals suffice
PATIENCE = 2000  # unusable draws in a row, after which a type has no more variants


class Unusable(Exception):
    """The numbers drawn make a poor task."""


def need(condition: object) -> None:
    """Draw again unless the condition holds."""
    if not condition:
        raise Unusable


def show(value: float) -> str:
    """A count in full, anything else with up to three decimals. A half rounds up, as at school."""
    return num(value, 0) if isinstance(value, Integral) else plain(round(value * (1 + 1e-12), 3))


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """A table as a paragraph of its own; numbers are formatted with `show`."""
    cells = [[show(c) if isinstance(c, int | float) else c for c in row] for row in rows]
    return f"\n\n{Table(header, cells, markup=True)._repr_markdown_()}\n\n"


@dataclass(frozen=True)
class Step:
    """One answer field. An `int` must be met exactly, a `float` within the tolerance.

    `mistakes` maps what a student is told to the number that the mistake gives.
    """

    ask: str
    value: float
    working: str
    mistakes: Mapping[str, float] = field(default_factory=dict)
    points: int = 1
    tolerance: float = TOLERANCE

    @property
    def margin(self) -> float:
        return 0 if isinstance(self.value, Integral) else self.tolerance

    @property
    def solution(self) -> str:
        return f"{self.working}\nErgebnis:\N{NO-BREAK SPACE}**{show(self.value)}**"

    @property
    def is_clear(self) -> bool:
        """Whether no answer could be taken for two of the right and the mistaken numbers."""
        values = [self.value, *self.mistakes.values()]
        gaps = (abs(a - b) for a, b in combinations(values, 2))
        return all(map(isfinite, values)) and all(gap > 2 * self.margin + 1e-9 for gap in gaps)


@dataclass(frozen=True)
class Task:
    text: str
    steps: Sequence[Step]

    @property
    def points(self) -> int:
        return sum(step.points for step in self.steps)

    @property
    def answers(self) -> tuple[str, ...]:
        """Two variants with the same answers count as one, whatever story they tell."""
        return tuple(show(step.value) for step in self.steps)


@dataclass(frozen=True)
class TaskType:
    """`passage` is the label of the section to reread; `topic` groups types for an exam."""

    draw: Callable[[Random], Task]
    name: str
    title: str
    topic: str
    passage: str
    minutes: int

    def variants(self, count: int, seed: object, avoid: Iterable[Task] = ()) -> list[Task]:
        """That many clear variants, which differ from each other and from those to avoid."""
        rng, seen = Random(f"{self.name} {seed}"), {task.answers for task in avoid}
        found = [self._fresh(rng, seen) for _ in range(count)]
        schemes = {tuple(step.points for step in task.steps) for task in found}
        if len(schemes) > 1 or not all(
            s and all(type(p) is int and p > 0 for p in s) for s in schemes
        ):
            raise ValueError(
                f"Alle Varianten von „{self.name}“ brauchen dieselben Schritte mit denselben "
                "ganzen, positiven Punktzahlen."
            )
        return found

    def _fresh(self, rng: Random, seen: set[tuple[str, ...]]) -> Task:
        for _ in range(PATIENCE):
            try:
                task = self.draw(rng)
            except Unusable:
                continue
            if all(step.is_clear for step in task.steps) and task.answers not in seen:
                seen.add(task.answers)
                return task
        raise ValueError(
            f"Der Aufgabentyp „{self.name}“ liefert nur {len(seen)} Varianten mit verschiedenen "
            "Lösungen, in denen sich jeder typische Fehler vom richtigen Wert abhebt. "
            "Ziehen Sie seine Zahlen aus größeren Bereichen."
        )


def task_type(
    name: str, title: str, *, topic: str, passage: str, minutes: int
) -> Callable[[Callable[[Random], Task]], TaskType]:
    """Makes a type of a function that draws one task."""
    return partial(TaskType, name=name, title=title, topic=topic, passage=passage, minutes=minutes)
