"""Cross-validation that fits every fold once, and a fair test between two models."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.base import BaseEstimator

from evalxai import SEED
from evalxai._tables import splits
from evalxai._tables.door import Rows, as_table, for_model, labels_for
from evalxai._tables.fitting import fitted_copy
from evalxai._tables.models import failures_explained, seeded_copy
from evalxai.metrics import Interval, accuracy, auc, decide, positive_scores
from evalxai.progress import progress

FOLDS = 5


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """`scores` has each row's score from the model that did not see it.

    Along a time, the earliest rows have none. They are masked, and `metrics` leaves them out.
    `accuracy` (at the threshold 0.5), `auc` and `tested` (positions) have one entry per fold.
    """

    scores: np.ndarray
    accuracy: np.ndarray
    auc: np.ndarray
    tested: list[np.ndarray]


def _hold_out(
    model: BaseEstimator, X: pd.DataFrame, y: np.ndarray, fold: splits.Split
) -> np.ndarray:
    train, test = fold
    with failures_explained(f"mit den {len(train)} Trainingsfällen einer Runde"):
        return positive_scores(fitted_copy(model, X.iloc[train], y[train]), X.iloc[test])


def cross_validate(
    model: BaseEstimator,
    X: Rows,
    y: ArrayLike,
    *,
    seed: int = SEED,
    each: Callable[..., Iterable[np.ndarray]] = map,
) -> CrossValidation:
    """Shuffled, stratified cross-validation; by unit or time if the labels' data set names one.

    The same seed gives every model the same folds. To fit them side by side, pass an executor's
    `map` as `each`.
    """
    X = as_table(for_model(model, X))
    y = labels_for(X, y)
    folds, scores = splits.folds(y, FOLDS, seed), np.full(len(y), np.nan)
    tested = [test for _, test in folds]
    results = each(partial(_hold_out, seeded_copy(model, seed), X, y), folds)
    for test, result in zip(tested, progress(results, "Kreuzvalidierung", len(folds)), strict=True):
        scores[test] = result
    return CrossValidation(
        accuracy=np.array([accuracy(y[test], decide(scores[test])) for test in tested]),
        auc=np.array([auc(y[test], scores[test]) for test in tested]),
        scores=np.ma.masked_invalid(scores) if np.isnan(scores).any() else scores,
        tested=tested,
    )


class Comparison(NamedTuple):
    """The mean difference with its interval, the t statistic and the two-sided p-value."""

    mean: float
    interval: Interval
    t: float
    p: float


def corrected_t_test(
    differences: ArrayLike,
    test_to_train: float,
) -> Comparison:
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
