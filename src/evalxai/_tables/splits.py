"""Which rows a model learns from and which it is judged on: at random, by unit or by time."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import rankdata
from sklearn.model_selection import StratifiedKFold, TimeSeriesSplit, train_test_split

from evalxai._tables.clusters import few_moments
from evalxai._tables.door import structure
from evalxai._tables.overview import extent
from evalxai.data import Dataset
from evalxai.formatting import num, quoted

Split = tuple[np.ndarray, np.ndarray]  # the positions of the training rows and of the test rows

MIN_CASES = 8  # per class: two to test, and one for each of five folds of the training rows


def hold_back(data: Dataset, share: float, seed: int) -> Split:
    """About `share` of the rows as test data."""
    _check_classes(data)
    unit, time = structure(data.y)
    if time is not None:
        place = places(time)
        late = place >= min(1 - share, place.max())
        train, test = _in_time(~late, late, unit, time, seed)
    else:
        of_row, strata = _units(data.y)
        sides = train_test_split(
            np.arange(len(strata)), test_size=share, stratify=strata, random_state=seed
        )
        train, test = (_rows(of_row, side) for side in sides)
    _check_sides(data, train, test)
    return train, test


def folds(y: np.ndarray, k: int, seed: int) -> list[Split]:
    """Up to `k` folds: one that has nothing to test, or only one class to learn, is left out."""
    found = [(a, b) for a, b in _folds(y, k, seed) if len(b) and len(np.unique(y[a])) == 2]
    if not found:
        raise ValueError(
            "Die Kreuzvalidierung findet keine Runde, in der das Modell aus beiden Klassen lernen "
            "und danach geprüft werden kann. Nötig sind mehr Fälle oder mehr Zeitpunkte."
        )
    return found


def _folds(y: np.ndarray, k: int, seed: int) -> Iterator[Split]:
    unit, time = structure(y)
    if time is not None:
        period = (places(time) * (k + 1)).astype(int)
        for early, late in TimeSeriesSplit(k).split(np.arange(k + 1)):
            yield _in_time(np.isin(period, early), np.isin(period, late), unit, time, seed)
    else:
        of_row, strata = _units(y)
        splitter = StratifiedKFold(k, shuffle=True, random_state=seed)
        for train, test in splitter.split(strata, strata):
            yield _rows(of_row, train), _rows(of_row, test)


def places(time: np.ndarray) -> np.ndarray:
    """Each row's place in time, between 0 and 1. Rows of the same moment share it."""
    return (rankdata(time) - 0.5) / len(time)


def _units(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's unit, and each unit's stratum. Without units, every row is its own.

    Splitting the units does what `StratifiedGroupKFold` does, which takes seconds for many units.
    """
    unit, y = structure(y)[0], np.asarray(y)
    if unit is None:
        return np.arange(len(y)), y
    of_row = np.unique(unit, return_inverse=True)[1]
    has_rare = np.bincount(of_row, y == np.bincount(y).argmin()) > 0
    return of_row, has_rare if (~has_rare).sum() >= 5 else np.zeros_like(has_rare)


def _rows(of_row: np.ndarray, units: np.ndarray) -> np.ndarray:
    """The rows of these units, in their order."""
    place = np.full(of_row.max() + 1, -1)
    place[units] = np.arange(len(units))
    return np.argsort(place[of_row], kind="stable")[np.sum(place[of_row] < 0) :]


def _in_time(
    early: np.ndarray, late: np.ndarray, unit: np.ndarray | None, time: np.ndarray, seed: int
) -> Split:
    """The marked rows in order of time. A unit on both sides keeps one of them, by lot."""
    if unit is not None:
        both = np.random.default_rng(seed).permutation(np.intersect1d(unit[early], unit[late]))
        early, late = early & ~np.isin(unit, both[1::2]), late & ~np.isin(unit, both[::2])
    order = np.argsort(time, kind="stable")
    return order[early[order]], order[late[order]]


def _check_classes(data: Dataset) -> None:
    of_row = _units(data.y)[0]
    what = "Fälle" if data.unit is None else f"Werte von {quoted([data.unit.name])} mit Fällen"
    for label, name in enumerate(data.classes):
        if (cases := len(np.unique(of_row[data.y == label]))) < MIN_CASES:
            raise ValueError(
                f"Für die Zielspalte „{data.target}“ gibt es zu wenige {what} der Klasse „{name}“: "
                f"{cases}. Für die Testdaten und die fünf Folds der Kreuzvalidierung sind "
                f"mindestens {MIN_CASES} nötig. Sammeln Sie mehr davon."
            )


def _check_sides(data: Dataset, train: np.ndarray, test: np.ndarray) -> None:
    for side, rows in (("Trainingsdaten", train), ("Testdaten", test)):
        for name, cases in zip(data.classes, np.bincount(data.y[rows], minlength=2), strict=True):
            if not cases:
                raise ValueError(
                    f"{_method(data)} Dabei bleibt für die {side} kein Fall der Klasse „{name}“. "
                    "Ehrlich prüfen lässt sich ein Modell erst mit mehr Daten, in denen beide "
                    "Klassen immer wieder vorkommen."
                )


def _method(data: Dataset) -> str:
    sentences = []
    if data.time is not None:
        sentences.append(
            f"Aufgeteilt wird nach {quoted([data.time.name])}: Jedes Modell wird an späteren "
            "Zeilen geprüft als denen, aus denen es lernt."
        )
    if data.unit is not None:
        sentences.append(
            f"Zeilen mit demselben Wert in {quoted([data.unit.name])} stehen nie auf beiden Seiten "
            "einer Aufteilung."
        )
    return " ".join(sentences) or (
        "Die Zeilen gelten als unabhängig und werden zufällig und stratifiziert aufgeteilt."
    )


def describe(data: Dataset, train: np.ndarray, test: np.ndarray) -> str:
    """How the rows were split, in German."""

    def side(rows: np.ndarray) -> str:
        details = []
        if data.unit is not None:
            details.append(f"{num(data.unit.iloc[rows].nunique(), 0)} Kennungen")
        if data.time is not None:
            details.append(extent(data.time.iloc[rows]))
        return f"{num(len(rows), 0)} Zeilen" + (f" ({'; '.join(details)})" if details else "")

    text = f"{_method(data)} Training: {side(train)}. Test: {side(test)}."
    if unused := len(data.y) - len(train) - len(test):
        text += (
            " Wer vor und nach der Zeitgrenze vorkommt, wurde einer Seite zugelost; die "
            f"{num(unused, 0)} Zeilen auf der jeweils anderen bleiben ungenutzt."
        )
    if (time := structure(data.y)[1]) is not None and few_moments(time[test]):
        text += (
            " Die Testdaten stammen von wenigen Zeitpunkten. Die Intervalle gelten für diese und "
            "sagen nicht, wie stark die Güte mit der Zeit schwankt."
        )
    return text
