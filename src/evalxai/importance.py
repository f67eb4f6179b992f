"""Global importance: how much worse does a model get when columns are shuffled?"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import resample

from evalxai import SEED
from evalxai._tables.door import Rows, as_labels, as_table, by_position, for_model, names_of
from evalxai._tables.shuffling import shuffled_predictions
from evalxai.formatting import num
from evalxai.metrics import accuracy, positive_scores


@dataclass(frozen=True, eq=False)
class Importance:
    """`drops` has the loss in score: one row per column or group, one column per repeat.

    `note` says in German which rows were used.
    """

    drops: pd.DataFrame
    note: str

    @property
    def mean(self) -> pd.Series:
        return self.drops.mean(axis=1)

    @property
    def std(self) -> pd.Series:
        return self.drops.std(axis=1, ddof=0)


def permutation_importance(
    predict: Callable[..., ArrayLike] | BaseEstimator,
    X: Rows,
    y: ArrayLike,
    *,
    score: Callable[..., float] = accuracy,
    groups: Mapping[str, Sequence[Hashable]] | None = None,
    repeats: int = 30,
    max_rows: int | None = None,
    seed: int = SEED,
) -> Importance:
    """The drop in `score(y, predict(X))` for each column, or each group shuffled as one.

    `predict` may be a model: `score` then gets its scores if it takes such, else its decisions.
    The values are those of `sklearn.inspection.permutation_importance`. The shuffled copies are
    stacked, because a few large calls of a model cost far less than many small ones.
    With more than `max_rows` rows, a seeded sample of that size with the same class shares is used.
    """
    model: Any = predict if hasattr(predict, "fit") else getattr(predict, "__self__", None)
    ask: Any = predict
    if ask is model:
        ask = partial(positive_scores, model) if _takes_scores(score) else model.predict
    named, X = isinstance(X, pd.DataFrame), as_table(X, names_of(model))
    y = np.asarray(by_position(y, len(X)))

    def answers(rows: pd.DataFrame) -> np.ndarray:
        return np.asarray(ask(for_model(model, rows if named else rows.to_numpy())))

    groups = {name: [name] for name in X.columns} if groups is None else groups
    if unknown := [name for group in groups.values() for name in group if name not in X.columns]:
        raise ValueError(f"Diese Spalten einer Gruppe gibt es nicht: {unknown}")
    note = f"Berechnet auf allen {num(len(X), 0)} Fällen."
    if max_rows is not None and len(X) > max_rows:
        note = (
            f"Berechnet auf einer stratifizierten Zufallsauswahl von {num(max_rows, 0)} "
            f"der {num(len(X), 0)} Fälle (Startwert {seed})."
        )
        X, y = resample(X, y, n_samples=max_rows, replace=False, stratify=y, random_state=seed)
    shuffled = shuffled_predictions(answers, X, groups.values(), repeats, seed)
    drops = score(y, answers(X)) - np.array([score(y, copy) for copy in shuffled])
    return Importance(pd.DataFrame(drops.reshape(-1, repeats), index=list(groups)), note)


def _takes_scores(score: Callable[[np.ndarray, np.ndarray], float]) -> bool:
    try:
        score(np.array([0, 1]), np.array([0.25, 0.75]))
    except ValueError:
        return False
    return True


def ranked(values: pd.Series, tie_order: Sequence[str] = ()) -> pd.Series:
    """Largest first. Ties follow `tie_order`, then the given order, alike on every CPU.

    Values tie if they agree to twelve decimals; smaller gaps are rounding noise.
    """
    place = {name: position for position, name in enumerate(tie_order)}
    names = sorted(values.index, key=lambda n: (-round(values[n], 12), place.get(n, len(place))))
    return values.loc[names]


def rule_of_thumb(
    case: pd.Series, X_train: pd.DataFrame, y_train: np.ndarray, importance: pd.Series
) -> pd.DataFrame:
    """Abweichung vom Mittel der negativen Fälle mal globale Wichtigkeit."""
    negatives = X_train[as_labels(y_train) == 0]
    z = (case - negatives.mean()) / X_train.std(ddof=0)
    return pd.DataFrame({"value": case, "z": z, "product": z * importance}, X_train.columns)
