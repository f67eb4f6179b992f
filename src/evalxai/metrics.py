"""From scores to decisions, four counts, measures and their intervals.

Labels are 1 for positive and 0 for negative. A measure that is not defined is nan, never 0.
"""

from dataclasses import dataclass
from math import inf, nan, sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri
from sklearn.base import BaseEstimator

from evalxai._tables.clusters import auc_inflation, share_inflation
from evalxai._tables.door import Rows, as_labels, as_scores, for_model, judged
from evalxai._tables.fitting import probabilities


class Interval(NamedTuple):
    """A 95 % confidence interval."""

    low: float
    high: float


def positive_scores(model: BaseEstimator, X: Rows) -> np.ndarray:
    """The model's score for class 1."""
    return probabilities(model, for_model(model, X))[:, 1]


def decide(scores: ArrayLike, threshold: float = 0.5) -> np.ndarray:
    """Positiv ist, wer den Schwellwert erreicht oder überschreitet."""
    return (as_scores(scores) >= threshold).astype(int)


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else nan


@dataclass(frozen=True)
class Counts:
    """Die vier Felder der Konfusionsmatrix und die Maße daraus."""

    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def total(self) -> int:
        return self.tp + self.fp + self.fn + self.tn

    @property
    def accuracy(self) -> float:
        return ratio(self.tp + self.tn, self.total)

    @property
    def precision(self) -> float:
        return ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float:
        return ratio(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> float:
        return ratio(self.tn, self.tn + self.fp)

    @property
    def false_positive_rate(self) -> float:
        return ratio(self.fp, self.tn + self.fp)

    @property
    def f1(self) -> float:
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)


def count(truth: ArrayLike, predicted: ArrayLike) -> Counts:
    """Zählt die vier Felder; 1 ist positiv, 0 negativ."""
    truth, predicted = judged(truth, predicted)
    actual, flagged = truth == 1, as_labels(predicted) == 1
    return Counts(
        tp=int(np.sum(actual & flagged)),
        fp=int(np.sum(~actual & flagged)),
        fn=int(np.sum(actual & ~flagged)),
        tn=int(np.sum(~actual & ~flagged)),
    )


def accuracy(truth: ArrayLike, predicted: ArrayLike) -> float:
    return count(truth, predicted).accuracy


def precision_at(prevalence: float, recall: float, false_positive_rate: float) -> float:
    """Präzision desselben Tests bei einer anderen Prävalenz."""
    true_alarms = prevalence * recall
    false_alarms = (1 - prevalence) * false_positive_rate
    return ratio(true_alarms, true_alarms + false_alarms)


def wilson_interval(hits: float, trials: float) -> Interval:
    """Alle wahren Anteile, zu denen der gemessene passt (Wilson)."""
    if not 0 <= hits <= trials:
        raise ValueError(f"{hits} Treffer in {trials} Versuchen kann es nicht geben.")
    if trials == 0:
        return Interval(nan, nan)
    extra = ndtri(0.975) ** 2  # 1,96²
    centre = (hits + extra / 2) / (trials + extra)
    margin = sqrt(extra * (hits * (1 - hits / trials) + extra / 4)) / (trials + extra)
    return Interval(centre - margin if hits else 0.0, centre + margin if hits < trials else 1.0)


def _by_class(truth: ArrayLike, scores: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The scores of the positive cases and those of the negative ones."""
    truth, scores = judged(truth, as_scores(scores))
    return scores[truth == 1], scores[truth == 0]


def pairwise_auc(truth: ArrayLike, scores: ArrayLike) -> float:
    """Anteil der Paare, in denen der positive Fall vorn liegt."""
    positives, negatives = _by_class(truth, scores)
    wins = np.sum(positives[:, None] > negatives)
    ties = np.sum(positives[:, None] == negatives)
    pairs = len(positives) * len(negatives)
    return ratio(float(wins + ties / 2), pairs)


def auc(truth: ArrayLike, scores: ArrayLike) -> float:
    """The same value as `pairwise_auc`, from ranks: no table of all pairs is needed."""
    positives, negatives = map(np.sort, _by_class(truth, scores))
    wins = np.searchsorted(negatives, positives, "left").sum()
    wins_and_ties = np.searchsorted(negatives, positives, "right").sum()
    return ratio(float(wins + wins_and_ties) / 2, len(positives) * len(negatives))


def auc_interval(truth: ArrayLike, scores: ArrayLike) -> Interval:
    """Alle wahren Werte theta, zu denen die gemessene AUC passt (Newcombe)."""
    measured = auc(truth, scores)
    if np.isnan(measured):  # eine Klasse fehlt
        return Interval(nan, nan)
    n_pos, n_neg = map(len, _by_class(truth, scores))
    theta = np.append(np.linspace(0, 1, 100_001), measured)
    shape = (1 - theta) / (2 - theta) + theta / (1 + theta)
    variance = theta * (1 - theta) / (n_pos * n_neg)
    variance *= 1 + ((n_pos + n_neg) / 2 - 1) * shape
    variance *= auc_inflation(truth, scores)  # 1 bei unabhängigen Fällen
    fits = (measured - theta) ** 2 <= 1.96**2 * variance
    return Interval(theta[fits].min(), theta[fits].max())


def measures(truth: ArrayLike, scores: ArrayLike, threshold: float = 0.5) -> pd.DataFrame:
    """One row per measure, with the columns `value`, `low` and `high` (95 % interval)."""
    truth, scores = judged(truth, as_scores(scores))
    actual, flagged = truth == 1, decide(scores, threshold) == 1

    def correct_among(cases: np.ndarray) -> tuple[float, float, float]:
        hits, trials = np.sum(cases & (actual == flagged)), np.sum(cases)
        # Rows that belong together count for less than as many independent ones.
        inflation = share_inflation(truth, actual == flagged, cases)
        return ratio(hits, trials), *wilson_interval(hits / inflation, trials / inflation)

    rows = {
        "Genauigkeit": correct_among(np.full(len(truth), True)),
        "Präzision": correct_among(flagged),
        "Recall": correct_among(actual),
        "Spezifität": correct_among(~actual),
        # F1 = 2J / (1 + J) grows with the proportion J = TP / (TP + FP + FN).
        "F1": tuple(2 * J / (1 + J) for J in correct_among(actual | flagged)),
        "AUC": (auc(truth, scores), *auc_interval(truth, scores)),
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=["value", "low", "high"])


def cheapest_threshold(
    truth: ArrayLike, scores: ArrayLike, *, miss_cost: float, alarm_cost: float = 1
) -> float:
    """The score that, as threshold, costs least; the highest of equally cheap ones.

    If raising no alarm at all is cheaper still, the threshold is infinite, as in `roc_curve`.
    """
    positives, negatives = map(np.sort, _by_class(truth, scores))
    if not (len(positives) and len(negatives)):
        raise ValueError("Ein Schwellwert lässt sich nur mit Fällen beider Klassen wählen.")
    candidates = np.append(np.union1d(positives, negatives)[::-1], inf)
    misses = np.searchsorted(positives, candidates)
    alarms = len(negatives) - np.searchsorted(negatives, candidates)
    return float(candidates[np.argmin(miss_cost * misses + alarm_cost * alarms)])


def youden_threshold(truth: ArrayLike, scores: ArrayLike) -> float:
    """The threshold with the largest recall minus false-positive rate."""
    positives, negatives = _by_class(truth, scores)
    # J = 1 - FN/P - FP/N is largest where N * FN + P * FP is smallest.
    return cheapest_threshold(truth, scores, miss_cost=len(negatives), alarm_cost=len(positives))
