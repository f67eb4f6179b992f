"""Refuse rows that are evidently not independent: copies, several rows of a unit, a series.

The tests look at the values, not at the names. Each asks whether a random split would put rows on
both sides that give each other's class away.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd
from pandas.api import types
from scipy import stats

from evalxai._tables.columns import IDENTIFIER
from evalxai._tables.door import structure
from evalxai._tables.numbers import FEW
from evalxai.formatting import num, quoted

CHANCE = 1e-3  # how often a test may find a likeness among independent rows, in any column
MAX_GROUPS, MAX_MEMBERS, MAX_STEPS = 500, 20, 3000  # the rows looked at, which bounds the time

HARM = (
    "Bei zufälliger Aufteilung würde das Modell Testfälle wiedererkennen und besser wirken, als es "
    "ist."
)
OTHERWISE = (
    "Sind die Zeilen doch unabhängig, schreiben Sie independent=True. Diese Angaben sind Argumente "
    "von Dataset.from_frame."
)


@dataclass(frozen=True)
class Ranked:
    """A table as arrays with one row per column. Gaps have the code 0."""

    names: list[Hashable]
    codes: np.ndarray  # each value's place among the column's different values
    ranks: np.ndarray  # between 0 and 1
    numeric: np.ndarray
    whole: np.ndarray  # text or whole numbers


def check_independence(X: pd.DataFrame, y: np.ndarray) -> None:
    """With units, these have to be independent. With a time, the rows may be a series."""
    (unit, time), y = structure(y), np.asarray(y)
    if unit is not None:
        first = np.unique(unit, return_index=True)[1]
        X, y = X.iloc[first], y[first]
    if len(y) <= FEW or y.min() == y.max():
        return
    table = _ranked(X)
    fault = _copies(table, y) or _identifier(table, y) or (time is None and _series(table, y))
    if fault:
        raise ValueError(f"{fault} {OTHERWISE}")


def _ranked(X: pd.DataFrame) -> Ranked:
    X = X[sorted(X.columns, key=str)]
    numeric = np.array([types.is_numeric_dtype(dtype) for dtype in X.dtypes])
    codes, ranks = np.empty(X.shape[::-1], np.int32), np.empty(X.shape[::-1], np.float32)
    whole = ~numeric
    for j, (_, column) in enumerate(X.items()):
        found, values = pd.factorize(column if numeric[j] else column.astype("string"), sort=True)
        codes[j] = found + 1
        counts = np.bincount(codes[j])
        ranks[j] = ((counts.cumsum() - counts / 2) / len(X))[codes[j]]
        whole[j] = whole[j] or (np.asarray(values, float) % 1 == 0).all()
    return Ranked(list(X.columns), codes, ranks, numeric, whole)


def _hashes(codes: np.ndarray) -> Iterator[np.ndarray]:
    """A random number for each value of each column. Their sum tells rows apart."""
    random = np.random.default_rng(0)
    return (random.integers(2**64, size=c.max() + 1, dtype=np.uint64)[c] for c in codes)


def _patterns(codes: np.ndarray) -> np.ndarray:
    """Equal rows get the same number."""
    return pd.factorize(sum(_hashes(codes)))[0]


def _copies(table: Ranked, y: np.ndarray) -> str | None:
    """Rows that coincide by nature hold common values and often differ in class. Copies do not."""
    pattern = _patterns(table.codes)
    counts = np.unique(2 * pattern + y, return_counts=True)[1]
    copies = len(y) - len(counts)
    if copies <= 5:
        return None
    sizes, positives = np.bincount(pattern), np.bincount(pattern, y)
    mixed = np.sum((positives > 0) & (positives < sizes))
    mixed_by_chance = np.sum(1 - y.mean() ** sizes - (1 - y.mean()) ** sizes)
    all_repeated = len(counts) > FEW and np.gcd.reduce(counts) > 1
    if not all_repeated and (
        mixed > mixed_by_chance / 4
        or not any(_too_many_twins(table.codes[:, y == c]) for c in (0, 1))
    ):
        return None
    tells_apart = table.whole & (table.codes.max(axis=1) == len(sizes))
    name = table.names[tells_apart.argmax()] if tells_apart.any() else "Spalte"
    return (
        f"{num(copies, 0)} der {num(len(y), 0)} Zeilen sind Kopien einer anderen, mehr als der "
        f"Zufall erklärt. {HARM} Entfernen Sie sie mit table = table.drop_duplicates(). Oder "
        f"nennen Sie mit unit={name!r} die Spalte, die sagt, zu wem eine Zeile gehört."
    )


def _too_many_twins(codes: np.ndarray) -> bool:
    """Do unusual rows repeat far more often than with the columns shuffled?"""
    twins, rows = _twins_among_unusual(codes)
    by_chance, of = _twins_among_unusual(np.random.default_rng(0).permuted(codes, axis=1))
    natural = min(1, by_chance / max(1, of) + 0.01)
    return twins > max(3, (natural + 0.03) * rows, stats.binom.isf(0.01, rows, natural))


def _twins_among_unusual(codes: np.ndarray) -> tuple[int, int]:
    """How many repeat, of how many rows with rare values and no other that differs in just one."""
    _, first, counts = np.unique(_patterns(codes), return_index=True, return_counts=True)
    codes = codes[:, first]
    commonness = sum(np.log(np.bincount(column)[column]) for column in codes)
    unusual, whole = commonness <= np.median(commonness), sum(_hashes(codes))
    for part in _hashes(codes):
        unusual &= ~pd.Index(whole - part).duplicated(keep=False)
    return int(np.sum(counts[unusual] > 1)), int(unusual.sum())


def _identifier(table: Ranked, y: np.ndarray) -> str | None:
    """Rows that share an identifier are alike, but those with neighbouring identifiers are not.

    With a measurement it is otherwise: people aged 40 resemble those aged 41 as much as each other.
    """
    shuffled = np.random.default_rng(0).permutation(len(y))
    evidence = {j: _unit_evidence(table, j, y, shuffled) for j in range(len(table.names))}
    j = max(evidence, key=evidence.__getitem__)
    if not evidence[j]:
        return None
    name, values = table.names[j], table.codes[j].max()
    return (
        f"Die Spalte {quoted([name])} sieht aus wie eine Kennung, die sich wiederholt: Die "
        f"{num(len(y), 0)} Zeilen gehören zu nur {num(values, 0)} Personen oder Dingen. {HARM} Die "
        f"Spalte zu entfernen, ändert daran nichts. Schreiben Sie unit={name!r}, damit solche "
        f"Zeilen zusammenbleiben, oder time={name!r}, falls sie einen Zeitpunkt nennt. Ist sie nur "
        "eine Eigenschaft der Person, nennen Sie stattdessen deren Kennung."
    )


def _unit_evidence(table: Ranked, j: int, y: np.ndarray, shuffled: np.ndarray) -> tuple[float, ...]:
    """Nothing unless column `j` names units. Of two such columns, the likelier has more."""
    counts = np.bincount(table.codes[j])
    counts[0] = 0
    repeated = np.flatnonzero(counts > 1)
    share = (counts[repeated].sum() - counts.max()) / (len(y) - counts.max() + 1)
    if len(repeated) < 10 or share < (0.1 if table.whole[j] else 0.8):
        return ()
    rows, sizes = _members(table.codes[j], repeated, shuffled)
    many, small = len(repeated) > FEW, np.median(counts[repeated]) <= 10
    named = many and table.whole[j] and bool(IDENTIFIER.search(str(table.names[j])))
    # Chance gives values unequal frequencies; a study plans the same number of visits for all.
    planned = share > 0.9 and counts[repeated].var() < 0.5 * (counts[repeated].mean() - 2) + 0.05
    chance = CHANCE / max(10, len(table.names))
    [overall], [label] = _likeness(y[None, rows], sizes, chance)
    if not (overall or named or planned or (many and small and share > 0.5)):
        return ()
    constant, own = _likeness(np.delete(table.ranks[:, rows], j, axis=0), sizes, chance)
    traits = np.sum(own > 0.5)
    if share < 0.5:
        found = label > 0.5 or traits > 1
    elif many:
        found = label > (0.2 if small else 0.5) or (traits and overall > 0.1)
        found = found or (small and np.sum(own > 0.99) > 2)
    else:
        found = overall > 0.5 and (traits or (small and label > 0.5))
    found = found or named or (planned and (label or traits or (many and any(constant > 0.99))))
    return (named, planned * len(repeated), table.whole[j], overall + own.sum()) if found else ()


def _members(
    codes: np.ndarray, groups: np.ndarray, shuffled: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Some rows of some of the groups, group after group, and how many of each."""
    rows = shuffled[np.isin(codes[shuffled], groups[:: ceil(len(groups) / MAX_GROUPS)])]
    rows = rows[np.argsort(codes[rows], kind="stable")]
    member = np.arange(len(rows)) - np.searchsorted(codes[rows], codes[rows])
    rows = rows[member < MAX_MEMBERS]
    return rows, np.unique(codes[rows], return_counts=True)[1]


def _likeness(
    values: np.ndarray, sizes: np.ndarray, chance: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each column's intraclass correlation in consecutive groups; 0 where chance explains it.

    The second result compares a group with the next one instead of all, so that no trend counts.
    """
    means = np.add.reduceat(values, sizes.cumsum() - sizes, axis=1, dtype=float) / sizes
    freedom = sizes.sum() - len(sizes)
    within = np.sum((values - means.repeat(sizes, axis=1)) ** 2, axis=1) / freedom
    noise = within * np.mean(1 / sizes)
    # Unequal groups count for less, and so do those that all hold the same value.
    telling = np.minimum(*(np.sum(means != end(means, 1)[:, None], 1) for end in (np.min, np.max)))
    groups = np.minimum(np.sum(1 / sizes) ** 2 / np.sum(1 / sizes**2) - 1, 2 * telling)

    def correlation(between: np.ndarray, groups: np.ndarray) -> np.ndarray:
        limit = stats.f.isf(chance, np.maximum(1, groups), freedom)
        certain = (between > noise * limit + 1e-9) & (telling > 3)
        return certain * (between - noise) / (between - noise + within + 1e-12)

    overall, local = means.var(axis=1, ddof=1), np.mean(np.diff(means) ** 2, axis=1) / 2
    alike = correlation(overall, groups)
    # Differences overlap, and those along a steep trend are large only beside a tiny `within`.
    return alike, correlation(local, groups * 2 / 3) * (local > overall / 3) * (alike > 0)


def _series(table: Ranked, y: np.ndarray) -> str | None:
    """In the order of the rows, or in that of a column, the class persists and features wander."""
    levels = table.codes.max(axis=1)
    fine = np.flatnonzero(table.numeric & (levels > 10))
    clocks = [j for j in fine if levels[j] > len(y) / 2 and table.codes[j].all()]
    chance = CHANCE / max(10, len(fine) * (len(clocks) + 1))
    for j in [*clocks, None]:
        order = np.arange(len(y)) if j is None else np.argsort(table.codes[j])
        if _persistence(y[order]) < max(0.2, 2.5 / np.sqrt(len(y))):
            continue
        rows, others = order[max(0, (len(y) - MAX_STEPS) // 2) :][:MAX_STEPS], fine[fine != j]
        wandering = others[_wander(table.ranks[np.ix_(others, rows)], y[rows], chance)]
        if len(wandering) < max(1, min(2, len(others) / 3)):
            continue
        return (
            "Die Zeilen sehen aus wie eine Zeitreihe: Die Klasse und die Werte in "
            f"{quoted((table.names[w] for w in wandering), 3)} ändern sich von einer Zeile zur "
            f"nächsten nur wenig. {HARM} Schreiben Sie "
            f"time={'Spalte' if j is None else table.names[j]!r}, wenn so die Spalte mit der Zeit "
            "heißt. Gibt es keine, ergänzen Sie table['Zeit'] = range(len(table)) und schreiben "
            "time='Zeit'. Stehen dagegen die Zeilen derselben Person untereinander, nennen Sie "
            "deren Kennung mit unit='Spalte'."
        )
    return None


def _persistence(y: np.ndarray) -> float:
    """The correlation of each label with the next."""
    return 1 - np.mean(np.diff(y) ** 2) / (2 * y.var())


def _wander(ranks: np.ndarray, y: np.ndarray, chance: float) -> np.ndarray:
    """Which columns move both ways, and within a class less in one step than in several?

    Sorting gives a column a trend, and a jump where the class changes, but leaves it as noisy from
    row to row as over several rows.
    """
    lag = int(np.clip(len(y) // 50, 3, 20))
    lag -= all(y[lag:] != y[:-lag])  # the classes take turns in blocks of just that length
    steps, strides = ((ranks[:, k:] - ranks[:, :-k])[:, y[k:] == y[:-k]] for k in (1, lag))
    up, down = np.sum(steps > 0, axis=1), np.sum(steps < 0, axis=1)
    both_ways = np.minimum(up, down) > np.maximum(5, (up + down) / 4)
    limit = min(0.6, np.exp(-stats.norm.isf(chance) * np.sqrt(3 / len(y))))
    return both_ways & (steps.var(axis=1) < limit * strides.var(axis=1))
