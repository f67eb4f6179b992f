"""By how much dependent rows inflate the variance of a measure: the design effect.

Rows depend on each other within a unit, and within each tenth of the time that they span.
A few moments cannot tell how moments differ. The intervals then hold for just those moments, and
the tenths follow the order of the rows within each.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from evalxai._tables.door import judged, structure

PERIODS, MIN_PERIODS = 10, 5


def share_inflation(truth: np.ndarray, hits: np.ndarray, trials: np.ndarray) -> float:
    """For the share of `hits` among `trials`, both masks of the rows of `truth`."""
    hits, trials = np.asarray(hits & trials), np.asarray(trials)
    if not trials.any():
        return 1
    influence = trials * (hits - hits.sum() / trials.sum())
    return _inflation(truth, influence, trials, min(hits.sum(), trials.sum() - hits.sum()))


def auc_inflation(truth: ArrayLike, scores: ArrayLike) -> float:
    """For the AUC, from the share of the other class that each case ranks above."""
    truth, scores = judged(truth, scores)
    if not _clusterings(truth):
        return 1
    positive = np.asarray(truth) == 1
    own = np.where(positive, positive.sum(), (~positive).sum())
    above = stats.rankdata(scores) - pd.Series(scores).groupby(positive).rank().to_numpy()
    above /= len(own) - own
    wins = np.where(positive, above, 1 - above)
    area = wins[positive].mean()
    return _inflation(truth, (wins - area) / own, 1 / own, min(area, 1 - area) * own.min())


def _clusterings(truth: np.ndarray) -> list[np.ndarray]:
    unit, time = structure(truth)
    found = [] if unit is None else [unit]
    if time is not None:
        found.append(_periods(time, "ordinal" if few_moments(time) else "min"))
    return found


def few_moments(time: np.ndarray) -> bool:
    return len(np.unique(_periods(time, "min"))) < MIN_PERIODS


def _periods(time: np.ndarray, ties: str) -> np.ndarray:
    return (stats.rankdata(time, ties).astype(int) - 1) * PERIODS // len(time)


def _inflation(truth: np.ndarray, influence: np.ndarray, weight: np.ndarray, rare: float) -> float:
    """The variance from the clusters' sums of `influence`, over that from single rows.

    It lies between 1 and the worst case, in which a cluster tells no more than one of its rows.
    Few clusters raise it as Student's t does, and few `rare` outcomes move it to the worst case.
    """
    found = [1.0]
    for cluster in _clusterings(truth):
        sizes = np.bincount(cluster, weight) ** 2
        worst = sizes.sum() / np.sum(weight**2)
        clusters = sizes.sum() ** 2 / np.sum(sizes**2)  # as many of equal size would tell as much
        if clusters < 2 or not influence.any():
            found.append(worst)
            continue
        seen = np.sum(np.bincount(cluster, influence) ** 2) / np.sum(influence**2)
        seen = max(1, seen * clusters / (clusters - 1))
        doubt = seen / (seen + rare)
        student = (stats.t.ppf(0.975, clusters - 1) / 1.96) ** 2
        found.append(min(worst, student * seen ** (1 - doubt) * worst**doubt))
    return max(found)
