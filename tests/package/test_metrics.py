from math import isnan

import numpy as np
import pytest
from sklearn import metrics as library

from evalxai import metrics
from evalxai.metrics import Counts, count, decide


def random_cases(seed):
    """Both classes, and scores coarse enough to tie."""
    random = np.random.default_rng(seed)
    truth = np.r_[0, 1, random.random(random.integers(3, 60)) < random.uniform(0.1, 0.9)]
    return truth.astype(int), np.round(0.7 * random.random(len(truth)) + 0.3 * truth, 1)


@pytest.fixture
def ratings():
    """Hanley and McNeil (1982), table 1."""
    negatives = np.repeat([1, 2, 3, 4, 5], [33, 6, 6, 11, 2])
    positives = np.repeat([1, 2, 3, 4, 5], [3, 2, 2, 11, 33])
    return np.repeat([0, 1], [len(negatives), len(positives)]), np.r_[negatives, positives]


@pytest.mark.parametrize("seed", range(20))
def test_measures_agree_with_scikit_learn(seed):
    truth, scores = random_cases(seed)
    predicted = decide(scores)
    c = count(truth, predicted)
    assert [c.tn, c.fp, c.fn, c.tp] == library.confusion_matrix(truth, predicted).ravel().tolist()
    specificity = library.recall_score(truth, predicted, pos_label=0)
    assert [c.accuracy, c.precision, c.recall, c.f1, c.specificity] == pytest.approx(
        [
            library.accuracy_score(truth, predicted),
            library.precision_score(truth, predicted, zero_division=np.nan),
            library.recall_score(truth, predicted),
            library.f1_score(truth, predicted),
            specificity,
        ],
        nan_ok=True,
    )
    assert c.false_positive_rate == pytest.approx(1 - specificity)
    area = pytest.approx(library.roc_auc_score(truth, scores))
    assert metrics.pairwise_auc(truth, scores) == area
    assert metrics.auc(truth, scores) == area


@pytest.mark.parametrize("seed", range(20))
def test_thresholds_follow_the_rule_of_the_roc_curve(seed):
    truth, scores = random_cases(seed)
    fpr, tpr, thresholds = (
        a[1:] for a in library.roc_curve(truth, scores, drop_intermediate=False)
    )
    counts = [count(truth, decide(scores, t)) for t in thresholds]
    assert [c.recall for c in counts] == pytest.approx(tpr)
    assert [c.false_positive_rate for c in counts] == pytest.approx(fpr)
    assert metrics.youden_threshold(truth, scores) == thresholds[np.argmax(np.round(tpr - fpr, 9))]
    costs = [*(5 * c.fn + 2 * c.fp for c in counts), 5 * truth.sum()]
    cheapest = [*thresholds, np.inf][np.argmin(costs)]
    assert metrics.cheapest_threshold(truth, scores, miss_cost=5, alarm_cost=2) == cheapest


def test_published_auc_with_ties(ratings):
    assert metrics.pairwise_auc(*ratings) == pytest.approx(2642 / 2958)
    assert metrics.youden_threshold(*ratings) == 4
    c = count(ratings[0], decide(ratings[1], 4))
    assert (c.tp, c.fp) == (44, 13)
    assert c.recall - c.false_positive_rate == pytest.approx(0.639, abs=5e-4)


@pytest.mark.parametrize(
    ("hits", "trials", "published"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))]
)
def test_wilson_intervals_of_newcombe(hits, trials, published):
    assert metrics.wilson_interval(hits, trials) == pytest.approx(published, abs=5e-5)


def test_each_measure_gets_the_interval_of_its_own_proportion():
    truth = np.repeat([1, 0, 1, 0], [81, 20, 182, 50])
    table = metrics.measures(truth, np.repeat([0.3, 0.3, 0.1, 0.1], [81, 20, 182, 50]), 0.3)
    proportions = {
        "Genauigkeit": (131, 333),
        "Präzision": (81, 101),
        "Recall": (81, 263),
        "Spezifität": (50, 70),
    }
    for name, (hits, trials) in proportions.items():
        expected = [hits / trials, *metrics.wilson_interval(hits, trials)]
        assert table.loc[name].tolist() == pytest.approx(expected)
    tp, fp, fn, _ = np.random.default_rng(0).multinomial(333, np.r_[81, 20, 182, 50] / 333, 9999).T
    resampled = np.quantile(2 * tp / (2 * tp + fp + fn), [0.5, 0.025, 0.975])
    assert table.loc["F1"].tolist() == pytest.approx(resampled, abs=0.005)


def test_a_score_on_the_threshold_is_positive():
    assert decide([149 / 300, 150 / 300]).tolist() == [0, 1]


def test_one_class_gives_four_counts_and_undefined_measures():
    c = count([0, 0, 0], [0, 0, 0])
    assert c == Counts(tp=0, fp=0, fn=0, tn=3)
    assert all(map(isnan, [c.precision, c.recall, c.f1, metrics.pairwise_auc([0, 0], [0.1, 0.2])]))
    table = metrics.measures([0, 0, 0], [0.1, 0.2, 0.3])
    assert table.loc[["Präzision", "Recall", "F1", "AUC"]].isna().all(axis=None)
    with pytest.raises(ValueError, match="beider Klassen"):
        metrics.youden_threshold([0, 0], [0.1, 0.2])


def test_perfect_separation_claims_no_certainty():
    low, high = metrics.auc_interval([0, 0, 1, 1], [0.1, 0.2, 0.8, 0.9])
    assert low < 0.5 and high == 1


def test_the_interval_of_the_forest(study):
    interval = metrics.auc_interval(study.y_test, study.scores)
    assert interval == pytest.approx((0.966, 0.999), abs=5e-4)


@pytest.mark.parametrize("function", [metrics.measures, metrics.auc, metrics.youden_threshold])
def test_a_missing_score_is_an_error(function):
    with pytest.raises(ValueError, match="Lücken"):
        function([0, 1, 1], [0.2, 0.1, np.nan])


def test_a_constant_score_has_the_auc_of_guessing():
    value, low, high = metrics.measures([0, 0, 1, 1], [0, 0, 0, 0]).loc["AUC"]
    assert low < value == 0.5 < high


def test_no_alarm_can_be_cheapest():
    truth, scores = [0, 0, 0, 1], [0.9, 0.8, 0.1, 0.7]
    assert metrics.cheapest_threshold(truth, scores, miss_cost=1) == np.inf
    assert metrics.cheapest_threshold(truth, scores, miss_cost=3) == 0.7


def test_the_youden_threshold_is_never_infinite():
    assert metrics.youden_threshold([1, 0], [0.2, 0.8]) == 0.2


@pytest.mark.parametrize(
    ("truth", "predicted"),
    [(["gutartig", "bösartig"], [0, 1]), ([0, 1], [0.2, 0.9]), ([0, 1], [1])],
)
def test_counting_refuses_what_it_could_misread(truth, predicted):
    with pytest.raises(ValueError, match=r"Klassen 1|genau eine"):
        count(truth, predicted)


def test_precision_follows_prevalence():
    assert metrics.precision_at(64 / 171, 60 / 64, 3 / 107) == pytest.approx(60 / 63)
    assert metrics.precision_at(0.01, 60 / 64, 3 / 107) == pytest.approx(0.25, abs=0.005)
