"""How often the 95 % intervals hold the true value. Run as a script, it prints the full table."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from evalxai._tables.door import Labels
from evalxai.metrics import Counts, auc, auc_interval, measures

SHARE = 0.3  # of positive rows, where they are dependent


def shift(area):
    """The distance between two standard normal distributions that has this AUC."""
    return np.sqrt(2) * norm.ppf(area)


def of_independent_rows(positives, area, runs):
    random, truth = np.random.default_rng(0), np.repeat([1, 0], [positives, 107])
    drawn = random.normal(truth * shift(area), size=(runs, len(truth)))
    # Runs with the same AUC have the same interval.
    _, first, times = np.unique([auc(truth, s) for s in drawn], True, return_counts=True)
    found = [auc_interval(truth, scores) for scores in drawn[first]]
    return np.average([low <= area <= high for low, high in found], weights=times)


def coverage(draw, area, runs):
    """For each measure, of the runs that define it. `draw` gives labels and standard noise."""
    random, distance = np.random.default_rng(0), shift(area)
    right = norm.cdf(distance / 2)
    c = Counts(SHARE * right, (1 - SHARE) * (1 - right), SHARE * (1 - right), (1 - SHARE) * right)
    true = np.array([c.accuracy, c.precision, c.recall, c.specificity, c.f1, area])
    covered = []
    for _ in range(runs):
        y, noise = draw(random)
        found = measures(y, distance * np.asarray(y) + noise, distance / 2)
        _, low, high = found.to_numpy().T
        covered.append(np.where(np.isnan(low), np.nan, (low <= true) & (true <= high)))
    return pd.Series(np.nanmean(covered, axis=0), found.index)


def of_units(units, even, likeness, area, runs):
    """Four rows a unit. If `even`, exactly four and of one class; else on average, and mixed."""

    def draw(random):
        unit = np.arange(units).repeat(4 if even else random.geometric(1 / 4, units))

        def alike(share):
            own = random.normal(size=len(unit))
            return np.sqrt(share) * random.normal(size=units)[unit] + np.sqrt(1 - share) * own

        y = norm.cdf(alike(1 if even else 0.5)) < SHARE
        return Labels(y.astype(int), unit, None), alike(likeness)

    return coverage(draw, area, runs)


def of_a_series(memory, area, runs, moments=300):
    """The class and the noise of 300 rows each follow an autoregression with this coefficient."""
    rows = np.arange(300)
    mix = np.linalg.cholesky(memory ** np.abs(rows[:, None] - rows))
    time = rows * moments // 300

    def draw(random):
        risk, noise = random.normal(size=(2, 300)) @ mix.T
        return Labels((norm.cdf(risk) < SHARE).astype(int), None, time), noise

    return coverage(draw, area, runs)


@pytest.mark.parametrize("area", [0.5, 0.99])
@pytest.mark.parametrize("positives", [2, 3, 64])
def test_the_interval_of_the_auc_holds(positives, area):
    assert of_independent_rows(positives, area, 300) >= 0.92


# The first is the worst case of the full table, so it takes all its runs.
@pytest.mark.parametrize("case", [(24, True, 0.9, 0.5, 500), (24, False, 0.5, 0.95, 200)])
def test_every_interval_holds_with_units(case):
    assert of_units(*case).min() >= 0.92


@pytest.mark.parametrize("moments", [2, 300])
def test_every_interval_holds_along_a_series_with_a_short_memory(moments):
    assert of_a_series(0.8, 0.8, 200, moments).min() >= 0.92


if __name__ == "__main__":
    for area in (0.5, 0.8, 0.95, 0.99):
        print(area, {n: float(of_independent_rows(n, area, 1000)) for n in (2, 3, 5, 10, 64)})
    for function, *levels in (
        (of_units, (10, 24, 80), (True, False), (0.3, 0.9), (0.5, 0.95)),
        (of_a_series, (0.8, 0.98), (0.5, 0.95)),
    ):
        table = pd.DataFrame({case: function(*case, 500) for case in product(*levels)}).T
        print(table.round(3).to_string(), table.agg(["min", "max"]).round(3), sep="\n", flush=True)
