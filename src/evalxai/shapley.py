"""Shapley values: exactly for a small game, and as SHAP values for a model's score."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from evalxai import SEED
from evalxai._shap.mixing import Mixer
from evalxai._shap.samples import MAX_BACKGROUND, own_background, sample
from evalxai._shap.trees import import_shap, tree_shap
from evalxai._tables.door import Rows, as_table, names_of
from evalxai.formatting import num
from evalxai.metrics import positive_scores
from evalxai.progress import progress

if TYPE_CHECKING:
    import shap

Player = TypeVar("Player", bound=Hashable)
Game = Callable[[frozenset[Player]], float]

MAX_PLAYERS = 20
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
    case: Rows,
    background: Rows,
    groups: Mapping[str, Sequence[str]],
) -> Game[str]:
    """Das Spiel, in dem Merkmalsgruppen den Score eines Falls erklären."""
    others = as_table(background, names_of(model))
    row = as_table(case, names_of(model)).iloc[0]

    def value(coalition: frozenset[str]) -> float:
        known = {name: row[name] for group in coalition for name in groups[group]}
        mixed = others.assign(**known)
        return float(positive_scores(model, mixed).mean())

    return value


def explain(
    model: BaseEstimator,
    X: Rows,
    *,
    background: Rows | None = None,
    max_rows: int | None = None,
    seed: int = SEED,
) -> "shap.Explanation":
    """SHAP values of the positive class's score, one column per feature, for any classifier.

    Without `background`, trees average over the training rows along their paths, and other models
    (weighted trees too) over the explained rows. Of more than `max_rows` rows, a sample is taken.
    The result's `rows` has their positions in `X`, and its `note` says in German what was done.
    """
    if not hasattr(model, "predict_proba") or len(getattr(model, "classes_", ())) != 2:
        raise ValueError(
            "Erklären lässt sich nur ein trainierter Klassifikator für zwei Klassen, der "
            "Wahrscheinlichkeiten liefert (predict_proba), etwa study.model."
        )
    named, table = isinstance(X, pd.DataFrame | pd.Series), as_table(X, names_of(model))
    names = names_of(model) or list(table.columns)
    rows, which_cases = sample(len(table), max_rows, seed)
    cases, reference = table.iloc[rows][names], None
    which_reference = "die Trainingsdaten entlang der Baumpfade"
    if background is not None:
        reference = as_table(background, names)
        drawn, which_reference = sample(len(reference), MAX_BACKGROUND, seed)
        reference = reference.iloc[drawn][names]

    def score(frame: pd.DataFrame) -> np.ndarray:
        return positive_scores(model, frame if named else frame.to_numpy())

    def adds_up(result: tuple[float, np.ndarray]) -> bool:
        return np.abs(result[0] + result[1].sum(axis=1) - scores).max() <= 1e-6

    scores, method = score(cases), "TreeSHAP"
    result = tree_shap(model, cases, reference)
    if reference is None and not (result and adds_up(result)):
        reference, which_reference = own_background(cases, seed)
        result = tree_shap(model, cases, reference)
    if not (result and adds_up(result)):  # TreeSHAP loses its precision in very deep trees
        result, method = _by_mixing(Mixer(score, cases, reference), seed)
    if not adds_up(result):
        raise ArithmeticError(
            "Basiswert und Beiträge ergeben zusammen nicht den Score. Das Modell muss für "
            "denselben Fall immer denselben Score liefern."
        )
    # Back into the order of `X`. A column that the model does not know contributes nothing.
    values = pd.DataFrame(result[1], columns=names).reindex(columns=table.columns, fill_value=0.0)
    bases, data = np.full(len(rows), result[0]), table.iloc[rows].to_numpy()
    explanation = import_shap().Explanation(
        values.to_numpy(copy=True), bases, data, feature_names=list(table.columns)
    )
    label = "der positiven Klasse" if model.classes_[1] == 1 else f"für „{model.classes_[1]}“"
    explanation.rows = rows
    explanation.note = (
        f"Beiträge zum Score {label}. Verfahren: {method}. Erklärt: {which_cases}. "
        f"Hintergrunddaten: {which_reference}."
    )
    return explanation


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
