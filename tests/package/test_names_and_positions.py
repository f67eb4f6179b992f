"""Columns go by name and labels by position: their order and their index change no result."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from evalxai import metrics
from evalxai.data import Dataset
from evalxai.grouping import feature_groups
from evalxai.importance import permutation_importance, rule_of_thumb
from evalxai.shapley import explain, group_game
from evalxai.study import run_study
from evalxai.validation import cross_validate
from tables import customers, visits

FOREST = RandomForestClassifier(5)
LOGISTIC = make_pipeline(StandardScaler(), LogisticRegression())


@pytest.fixture(scope="module", params=[(m, t) for m in (FOREST, LOGISTIC) for t in (True, False)])
def study(request):
    model, with_text = request.param
    table = customers() if with_text else customers().drop(columns="Tarif").dropna()
    return run_study(Dataset.from_frame(table, target="Kündigung", positive="ja"), model=model)


def results(model, X, y, background):
    scores = pd.Series(metrics.positive_scores(model, X), np.arange(len(X))[::-1])
    shap = explain(model, X[:3], background=background)
    return [
        scores.to_numpy(),
        metrics.measures(y, scores).to_numpy(),
        metrics.youden_threshold(y, scores),
        metrics.pairwise_auc(y, scores),
        cross_validate(model, X, y).scores,
        permutation_importance(model.predict, X, y, repeats=2).drops.sort_index().to_numpy(),
        pd.DataFrame(shap.values, columns=shap.feature_names).sort_index(axis=1).to_numpy(),
    ]


@pytest.mark.parametrize("seed", range(2))
def test_reordering_columns_and_relabelling_the_index_change_nothing(study, seed):
    random = np.random.default_rng(seed)

    def mixed(table):
        table = table.iloc[:, np.roll(np.arange(table.shape[1]), 1 + seed)]
        return table.set_axis(random.integers(0, len(table), len(table)))

    model, X, y, background = study.model, study.X_test, study.y_test, study.X_train[:9]
    labels = pd.Series(y, random.permutation(len(y)))
    expected = results(model, X, y, background)
    np.testing.assert_equal(results(model, mixed(X), labels, mixed(background)), expected)
    np.testing.assert_equal(results(model, X.to_numpy(), list(y), background.to_numpy()), expected)
    assert feature_groups(mixed(X)) == feature_groups(X)
    games = [
        group_game(model, case, rest, {"a": ["Alter"]})(frozenset("a"))
        for case, rest in (
            (X.iloc[0], background),
            (mixed(X).iloc[0], mixed(background)),
            (X.to_numpy()[0], background.to_numpy()),
        )
    ]
    assert games[0] == games[1] == games[2]


def test_the_rule_of_thumb_takes_labels_by_position():
    X = customers()[["Umsatz in $", "Alter"]]
    y, weights = np.arange(120) % 2, pd.Series({"Alter": 1, "Umsatz in $": 2})
    turned = rule_of_thumb(X.iloc[0][::-1], X, pd.Series(y, X.index[::-1]), weights)
    pd.testing.assert_frame_equal(turned, rule_of_thumb(X.iloc[0], X, y, weights))


@pytest.mark.parametrize("roles", [{}, {"unit": "Patienten-ID"}, {"time": "Patienten-ID"}])
def test_the_index_of_a_table_changes_no_study(roles):
    first, second = (
        run_study(
            Dataset.from_frame(table, target="krank", positive="ja", independent=True, **roles),
            model=FOREST,
        )
        for table in (visits(), visits().set_axis(np.random.default_rng(0).integers(0, 9, 320)))
    )
    assert (first.scores == second.scores).all() and first.split == second.split


def test_importance_takes_a_model_or_a_function_that_returns_a_series(study):
    def drops(predict, **options):
        X, y = study.X_test, study.y_test
        return permutation_importance(predict, X, y, repeats=2, **options).drops.to_numpy()

    model = study.model
    np.testing.assert_equal(drops(model), drops(model.predict))
    np.testing.assert_equal(drops(model), drops(lambda X: pd.Series(model.predict(X), X.index)))
    by_score = drops(lambda X: model.predict_proba(X)[:, 1], score=metrics.auc)
    assert drops(model, score=roc_auc_score) == pytest.approx(by_score)


def test_what_does_not_fit_the_model_is_named(study):
    with pytest.raises(ValueError, match="fehlen diese Spalten: „Alter“"):
        explain(study.model, study.X_test.drop(columns="Alter"))
    with pytest.raises(ValueError, match="Spalten, nicht 2"):
        metrics.positive_scores(study.model, np.zeros((4, 2)))
    with pytest.raises(ValueError, match="genau eine Klasse"):
        cross_validate(study.model, study.X_train, study.y_test)
