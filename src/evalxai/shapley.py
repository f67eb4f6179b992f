"""Shapley values: exactly for a small game, and as SHAP values for a model's score."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from evalxai import SEED
from evalxai.formatting import num
from evalxai.metrics import positive_scores
from evalxai.progress import progress
from evalxai.shap_mixing import Mixer
from evalxai.shap_trees import import_shap, tree_shap

if TYPE_CHECKING:
    import shap

Player = TypeVar("Player", bound=Hashable)
Game = Callable[[frozenset[Player]], float]

MAX_PLAYERS = 20
MAX_BACKGROUND = 1000  # rows
EXACT_ROWS = 20_000  # up to this many mixed rows per case, explain() tries all coalitions


def coalitions(players: Sequence[Player]) -> list[frozenset[Player]]:
    """All subsets of the players, smallest first."""
    if len(players) > MAX_PLAYERS:
        raise ValueError(
            f"{len(players)} Spieler bilden 2^{len(players)} Koalitionen, und jeder weitere "
            f"verdoppelt die Rechenzeit. Exakt gerechnet wird bis {MAX_PLAYERS} Spieler: "
            "Fassen Sie Merkmale zu Gruppen zusammen oder verwenden Sie explain()."
        )
    if len(set(players)) < len(players):
        raise ValueError("Jeder Spieler darf nur einmal vorkommen.")
    return [frozenset(c) for size in range(len(players) + 1) for c in combinations(players, size)]


def exact_shapley(value: Game[Player], players: Iterable[Player]) -> dict[Player, float]:
    """Gewichtetes Mittel der Grenzbeiträge über alle Koalitionen."""
    players = list(players)
    m = len(players)
    v = {S: value(S) for S in coalitions(players)}
    phi = dict.fromkeys(players, 0.0)
    for j in players:
        for S in v:
            if j not in S:
                weight = 1 / (m * comb(m - 1, len(S)))
                phi[j] += weight * (v[S | {j}] - v[S])
    return phi


def group_game(
    model: BaseEstimator,
    case: pd.Series,
    background: pd.DataFrame,
    groups: Mapping[str, Sequence[str]],
) -> Game[str]:
    """Das Spiel, in dem Merkmalsgruppen den Score eines Falls erklären."""

    def value(coalition: frozenset[str]) -> float:
        known = {name: case[name] for group in coalition for name in groups[group]}
        mixed = background.assign(**known)
        return float(positive_scores(model, mixed).mean())

    return value


def explain(
    model: BaseEstimator,
    X: pd.DataFrame | np.ndarray,
    *,
    background: pd.DataFrame | np.ndarray | None = None,
    max_rows: int | None = None,
    seed: int = SEED,
) -> "shap.Explanation":
    """SHAP values of the positive class's score, one column per feature, for any classifier.

    Without `background`, trees average over the training rows along their paths, and other models
    over the explained rows. Of more than `max_rows` rows, a seeded sample is explained.
    The result's `rows` has their positions in `X`, and its `note` says in German what was done.
    """
    if not hasattr(model, "predict_proba") or len(getattr(model, "classes_", ())) != 2:
        raise ValueError(
            "Erklären lässt sich nur ein trainierter Klassifikator für zwei Klassen, der "
            "Wahrscheinlichkeiten liefert (predict_proba), etwa study.model."
        )
    named = isinstance(X, pd.DataFrame | pd.Series) or hasattr(model, "feature_names_in_")
    table = _as_table(X, getattr(model, "feature_names_in_", None))
    rows, which_cases = _sample(len(table), max_rows, seed)
    cases, reference = table.iloc[rows], None
    which_reference = "die Trainingsdaten entlang der Baumpfade"
    if background is not None:
        reference = _as_table(background, table.columns)
        if missing := [name for name in table.columns if name not in reference.columns]:
            raise ValueError(f"In den Hintergrunddaten fehlen diese Spalten: {missing}")
        drawn, which_reference = _sample(len(reference), MAX_BACKGROUND, seed)
        reference = reference.iloc[drawn][table.columns]

    def score(frame: pd.DataFrame) -> np.ndarray:
        return positive_scores(model, frame if named else frame.to_numpy())

    def adds_up(base: float, values: np.ndarray) -> bool:
        return np.abs(base + values.sum(axis=1) - scores).max() <= 1e-6

    scores, method = score(cases), "TreeSHAP"
    result = tree_shap(model, cases, reference)
    if result is None or not adds_up(*result):  # TreeSHAP loses its precision in very deep trees
        if reference is None:
            reference, which_reference = _own_background(cases, seed)
        result, method = _by_mixing(Mixer(score, cases, reference), seed)
    if not adds_up(*result):
        raise ArithmeticError(
            "Basiswert und Beiträge ergeben zusammen nicht den Score. Das Modell muss für "
            "denselben Fall immer denselben Score liefern."
        )
    base, values = result
    explanation = import_shap().Explanation(
        values, np.full(len(cases), base), cases.to_numpy(), feature_names=list(cases.columns)
    )
    label = "der positiven Klasse" if model.classes_[1] == 1 else f"für „{model.classes_[1]}“"
    explanation.rows = rows
    explanation.note = (
        f"Beiträge zum Score {label}. Verfahren: {method}. Erklärt: {which_cases}. "
        f"Hintergrunddaten: {which_reference}."
    )
    return explanation


def _as_table(rows: pd.DataFrame | np.ndarray, columns: Iterable[Hashable] | None) -> pd.DataFrame:
    if isinstance(rows, pd.Series):
        rows = rows.to_frame().T.infer_objects()
    elif not isinstance(rows, pd.DataFrame):
        rows = pd.DataFrame(np.atleast_2d(rows), columns=columns)
    if rows.empty:
        raise ValueError("Fälle und Hintergrunddaten brauchen mindestens eine Zeile.")
    return rows


def _sample(rows: int, most: int | None, seed: int) -> tuple[np.ndarray, str]:
    """The positions of at most `most` of the rows, and words for that choice."""
    if most is None or rows <= most:
        return np.arange(rows), "ein Fall" if rows == 1 else f"alle {num(rows, 0)} Fälle"
    drawn = np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))
    return (
        drawn,
        f"eine Zufallsauswahl von {num(most, 0)} der {num(rows, 0)} Fälle (Startwert {seed})",
    )


def _own_background(cases: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, str]:
    if len(cases.drop_duplicates()) == 1:
        raise ValueError(
            "Für dieses Modell braucht ein einzelner Fall Hintergrunddaten, sonst würde er nur mit "
            "sich selbst verglichen. Schreiben Sie explain(…, background=study.X_train)."
        )
    drawn, which = _sample(len(cases), MAX_BACKGROUND, seed)
    return cases.iloc[drawn], f"{which}, die erklärt werden"


def _by_mixing(mixer: Mixer, seed: int) -> tuple[tuple[float, np.ndarray], str]:
    """Base value and contributions from scores alone: exact if affordable, else estimated."""
    features, cases = range(mixer.features), progress(range(mixer.cases), "SHAP")
    if 2**mixer.features * mixer.background > EXACT_ROWS:
        values = np.array([mixer.along_orders(case, seed) for case in cases])
        method = f"Schätzung aus {num(mixer.orders, 0)} zufälligen Reihenfolgen der Merkmale"
        return (mixer.base, values), method
    subsets = coalitions(features)
    games = (dict(zip(subsets, mixer.worth(case, subsets), strict=True)) for case in cases)
    values = np.array([list(exact_shapley(game.__getitem__, features).values()) for game in games])
    return (mixer.base, values), "exakte Rechnung über alle Koalitionen"
