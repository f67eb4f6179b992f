"""Cross-validation that fits every fold once, and a fair test between two models."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import StratifiedKFold

from evalxai import SEED
from evalxai.metrics import Interval, accuracy, auc, positive_scores
from evalxai.model_checks import failures_explained
from evalxai.progress import progress

FOLDS = 5


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """`scores` has each row's score from the model that did not see it.

    `accuracy` and `auc` have one value per fold. As in `cross_val_score`, the accuracy is that of
    the model's own `predict`, which calls a score of exactly 0.5 negative.
    """

    scores: np.ndarray
    accuracy: np.ndarray
    auc: np.ndarray


def _hold_out(
    model: BaseEstimator, X: pd.DataFrame, y: np.ndarray, fold: tuple[np.ndarray, np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    train, test = fold
    with failures_explained(f"mit den {len(train)} Trainingsfällen einer Runde"):
        fitted = clone(model).fit(X.iloc[train], y[train])
        return positive_scores(fitted, X.iloc[test]), fitted.predict(X.iloc[test])


def cross_validate(
    model: BaseEstimator,
    X: pd.DataFrame,
    y: np.ndarray,
    *,
    seed: int = SEED,
    each: Callable[..., Iterable[tuple[np.ndarray, np.ndarray]]] = map,
) -> CrossValidation:
    """Shuffled, stratified cross-validation. The same seed gives every model the same folds.

    To fit the folds side by side, pass an executor's `map` as `each`.
    """
    scores, predicted = np.empty(len(y)), np.empty(len(y))
    folds = list(StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(X, y))
    results = progress(each(partial(_hold_out, model, X, y), folds), "Kreuzvalidierung", FOLDS)
    for (_, test), result in zip(folds, results, strict=True):
        scores[test], predicted[test] = result
    return CrossValidation(
        scores,
        accuracy=np.array([accuracy(y[test], predicted[test]) for _, test in folds]),
        auc=np.array([auc(y[test], scores[test]) for _, test in folds]),
    )


class Comparison(NamedTuple):
    """The mean difference with its interval, the t statistic and the two-sided p-value."""

    mean: float
    interval: Interval
    t: float
    p: float


def corrected_t_test(differences: ArrayLike, test_to_train: float) -> Comparison:
    """Gepaarter t-Test mit der Korrektur von Nadeau und Bengio."""
    delta = np.asarray(differences, dtype=float)
    k, mean = len(delta), delta.mean()
    variance = (1 / k + test_to_train) * delta.var(ddof=1)
    # Ohne Streuung gibt es nichts zu testen.
    error = np.sqrt(variance) if variance > 1e-24 else np.nan
    T = mean / error
    student = stats.t(df=k - 1)
    margin = student.ppf(0.975) * error
    interval = Interval(mean - margin, mean + margin)
    return Comparison(mean, interval, T, 2 * student.sf(abs(T)))
