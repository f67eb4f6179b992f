"""The steps of a calculation on paper, shared by the book's exercises and the task types."""

from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from evalxai.metrics import Counts


class Folds(NamedTuple):
    """Cases and positive cases in a fold, cases that a model learns from, and models in all."""

    size: int
    positives: int
    training: int
    models: int


def folds(cases: int, positives: int, held_out: int, k: int, candidates: int) -> Folds:
    """A stratified search that ends by refitting the best, for numbers that divide evenly."""
    size = (cases - held_out) // k
    return Folds(size, size * positives // cases, size * (k - 1), candidates * k + 1)


def expected_counts(cases: int, prevalence: float, recall: float, alarm_rate: float) -> Counts:
    """What a test with this recall and false-positive rate finds among so many cases."""
    positives = round(cases * prevalence)
    tp, fp = round(positives * recall), round((cases - positives) * alarm_rate)
    return Counts(tp=tp, fp=fp, fn=positives - tp, tn=cases - positives - fp)


def wilson_parts(hits: int, trials: int) -> tuple[float, float]:
    """The centre of Wilson's 95 % interval and half its width."""
    root = sqrt(hits * (trials - hits) / trials + 1.96**2 / 4)
    return (hits + 1.96**2 / 2) / (trials + 1.96**2), 1.96 * root / (trials + 1.96**2)


def wins(positives: Sequence[float], negatives: Sequence[float]) -> list[float]:
    """For each positive case, how many negative ones it beats. A tie counts half."""
    return [sum(float(p > n) + float(p == n) / 2 for n in negatives) for p in positives]


def break_even(miss_cost: float, alarm_cost: float) -> float:
    """The probability from which an alarm costs no more than silence."""
    return alarm_cost / (alarm_cost + miss_cost)


class Decomposition(NamedTuple):
    mean: float
    squared_bias: float
    variance: float
    error: float


def decompose(predictions: Sequence[float], truth: float, noise: float) -> Decomposition:
    """The expected squared error at one place, from the predictions of several samples."""
    mean = fmean(predictions)
    squared_bias, variance = (mean - truth) ** 2, fmean((p - mean) ** 2 for p in predictions)
    return Decomposition(mean, squared_bias, variance, squared_bias + variance + noise)


def gini(positives: int, negatives: int) -> float:
    return 2 * positives * negatives / (positives + negatives) ** 2


def gini_decrease(left: Sequence[int], right: Sequence[int]) -> float:
    """How far cases times impurity falls. A node is its numbers of positive and negative cases."""
    parent = [a + b for a, b in zip(left, right, strict=True)]
    return sum(parent) * gini(*parent) - sum(left) * gini(*left) - sum(right) * gini(*right)


def gains(game: Mapping[frozenset[str], float], player: str) -> list[float]:
    """The player's marginal contribution to each coalition without them, smallest first."""
    others = sorted((S for S in game if player not in S), key=lambda S: (len(S), sorted(S)))
    return [game[S | {player}] - game[S] for S in others]


def mean_drop(intact: float, shuffled: Sequence[float]) -> float:
    """Permutation importance from the score before and the scores after shuffling."""
    return intact - fmean(shuffled)
