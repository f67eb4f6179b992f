"""Which types an exam holds, and which variants go on paper and into Moodle."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random
from string import ascii_uppercase

from evalxai.formatting import quoted
from evalxai.tasks.catalogue import on_site
from evalxai.tasks.task import Task, TaskType

MINUTES = 60
IN_MOODLE = 30  # variants a type
FILLED = 0.8  # the tasks must take at least this share of the time


@dataclass(frozen=True)
class Exam:
    """`papers` has the tasks of each variant by its letter, `bank` other variants for Moodle."""

    seed: int
    minutes: int
    papers: dict[str, list[tuple[TaskType, Task]]]
    bank: dict[TaskType, list[Task]]


def _groups(types: Sequence[TaskType], names: Sequence[str]) -> list[list[TaskType]]:
    """The types by topic; with names, only the topics and single types that are named."""
    topics = list(dict.fromkeys(kind.topic for kind in types))
    if unknown := [n for n in names if n not in [*topics, *(kind.name for kind in types)]]:
        raise ValueError(
            f"Unbekanntes Thema: {quoted(unknown)}. Es gibt {quoted(topics, len(topics))}; "
            "einzelne Aufgabentypen nennt „evalxai exam --list“."
        )
    groups: dict[str, list[TaskType]] = {}
    for kind in types:
        key = kind.name if kind.name in names else kind.topic
        if not names or key in names:
            groups.setdefault(key, []).append(kind)
    return list(groups.values())


def _plans(groups: list[list[TaskType]], fewest: int, rng: Random) -> dict[int, list[TaskType]]:
    """For each possible length, one choice of types that covers as many topics as it can."""
    plans: dict[int, list[TaskType]] = {0: []}
    for group in groups:
        parts = [part for n in range(fewest, len(group) + 1) for part in combinations(group, n)]
        longer = [[*plan, *part] for plan in plans.values() for part in parts]
        rng.shuffle(longer)
        longer.sort(key=lambda plan: len({kind.topic for kind in plan}))
        plans = {sum(kind.minutes for kind in plan): plan for plan in longer}
    return {length: plan for length, plan in plans.items() if plan}


def _words(task: Task) -> set[str]:
    return set(re.findall(r"[^\W\d]+", task.text))


def _take(pool: list[Task], neighbour: list[Task], paper: list[Task]) -> Task:
    """Take the variant that shares the fewest answers with the neighbour's task, if there is one.

    Of those, it is the one whose story is least like the neighbour's and the paper's so far.
    """
    stories = list(map(_words, [*neighbour, *paper]))

    def likeness(task: Task) -> tuple[int, int]:
        words = _words(task)
        return (
            sum(sum(map(str.__eq__, task.answers, other.answers)) for other in neighbour),
            sum(len(words & story) for story in stories),
        )

    pool.remove(task := min(pool, key=likeness))
    return task


def compose(
    types: Sequence[TaskType],
    seed: int,
    *,
    minutes: int | None = None,
    topics: Sequence[str] = (),
    variants: int = 2,
) -> Exam:
    """All variants have the same types, steps and points. Each named topic gets a task."""
    if not 1 <= variants <= len(ascii_uppercase):
        raise ValueError(f"Möglich sind 1 bis 26 Varianten (A bis Z), nicht {variants}.")
    groups = _groups(types, topics)
    plans = _plans(groups, 1 if topics else 0, Random(f"exam {seed}"))
    if minutes is None:
        minutes = max((n for n in plans if n <= MINUTES), default=min(plans))
    if not (fitting := [n for n in plans if FILLED * minutes <= n <= minutes]):
        raise ValueError(
            f"Für {minutes} Minuten passt keine Auswahl: Die Aufgaben "
            f"{'dieser Themen ' if topics else ''}füllen {min(plans)} bis {max(plans)} Minuten, am "
            f"nächsten liegen {min(plans, key=lambda n: abs(n - minutes))}. Ändern Sie --minutes "
            "oder --topics."
        )
    bank = {
        kind: kind.variants(
            IN_MOODLE + variants * (kind in plans[max(fitting)]), seed, on_site(kind)
        )
        for kind in types
        if any(kind in group for group in groups)
    }
    chosen = [kind for kind in bank if kind in plans[max(fitting)]]
    papers: dict[str, list[tuple[TaskType, Task]]] = {}
    previous: list[Task] = []
    for letter in ascii_uppercase[:variants]:
        paper: list[Task] = []
        for position, kind in enumerate(chosen):
            paper.append(_take(bank[kind], previous[position : position + 1], paper))
        papers[letter], previous = list(zip(chosen, paper, strict=True)), paper
    return Exam(seed, minutes, papers, bank)
