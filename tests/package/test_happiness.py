import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from evalxai.happiness import (
    GRID,
    NOISE,
    WEALTH,
    expected_error,
    fit_predict,
    surveys,
    true_happiness,
)


@pytest.mark.parametrize("degree", [1, 2, 6])
def test_fits_equal_scikit_learn(degree):
    answers = surveys(3)
    model = make_pipeline(PolynomialFeatures(degree), StandardScaler(), LinearRegression())
    expected = model.fit(WEALTH[:, None], answers.T).predict(GRID[:, None]).T
    np.testing.assert_allclose(fit_predict(answers, degree), expected, atol=1e-6)
    np.testing.assert_allclose(fit_predict(answers[0], degree), expected[0], atol=1e-6)


def test_answers_scatter_around_the_true_curve():
    answers = surveys(20_000)
    np.testing.assert_allclose(answers.mean(axis=0), true_happiness(WEALTH), atol=0.02)
    np.testing.assert_allclose(answers.std(axis=0), NOISE, atol=0.02)
    np.testing.assert_array_equal(surveys(2), answers[:2])


def test_expected_error_is_the_error_on_many_new_people():
    curves = fit_predict(surveys(2), 6)
    new_answers = surveys(5000, GRID, seed=1)
    measured = [np.mean((new_answers - curve) ** 2) for curve in curves]
    np.testing.assert_allclose(expected_error(curves), measured, rtol=0.02)


def test_a_degree_that_the_answers_cannot_determine_is_refused():
    with pytest.raises(ValueError, match="mindestens 11"):
        fit_predict(surveys(1), 10)
