import numpy as np
import pytest
from scipy import stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import (
    FixedThresholdClassifier,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)

from evalxai.tumours import load_tumours
from evalxai.validation import corrected_t_test, cross_validate


def test_cross_validation_agrees_with_scikit_learn():
    data, model = load_tumours(), RandomForestClassifier(4, random_state=0)
    result = cross_validate(model, data.X, data.y, seed=3)
    same = {"X": data.X, "y": data.y, "cv": StratifiedKFold(5, shuffle=True, random_state=3)}
    assert (result.scores == 0.5).any()  # four trees tie often
    assert result.scores == pytest.approx(
        cross_val_predict(model, method="predict_proba", **same)[:, 1]
    )
    by_the_rule = FixedThresholdClassifier(model, threshold=0.5)
    assert result.accuracy == pytest.approx(cross_val_score(by_the_rule, **same))
    assert result.accuracy != pytest.approx(cross_val_score(model, **same))
    assert result.auc == pytest.approx(cross_val_score(model, scoring="roc_auc", **same))
    assert not hasattr(model, "estimators_")


def test_corrected_test_on_the_example_of_scikit_learn():
    differences = np.repeat([-0.12, -0.08, -0.04, 0, 0.04, 0.08, 0.2], [1, 2, 10, 53, 29, 4, 1])
    corrected, naive = corrected_t_test(differences, 10 / 90), corrected_t_test(differences, 0)
    assert (corrected.t, corrected.p / 2) == pytest.approx((0.750, 0.227), abs=5e-4)
    assert (naive.t, naive.p / 2) == pytest.approx((2.611, 0.005), abs=5e-4)
    assert naive.interval == pytest.approx(stats.ttest_1samp(differences, 0).confidence_interval())


def test_corrected_test_by_hand():
    differences = np.array([0.01, 0.02, 0.03, 0.04, 0.05])
    assert corrected_t_test(differences, 1 / 4).t == pytest.approx(2 * np.sqrt(2))
    assert corrected_t_test(-differences, 1 / 4).p == corrected_t_test(differences, 1 / 4).p


def test_differences_without_spread_prove_nothing():
    result = corrected_t_test([0.1] * 5, 1 / 4)
    assert np.isnan([result.p, *result.interval]).all()
