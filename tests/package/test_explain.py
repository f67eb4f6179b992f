import pickle
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    BaggingClassifier,
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from evalxai import shapley
from evalxai._shap import trees as shap_trees
from evalxai.data import Dataset
from evalxai.shapley import explain
from evalxai.study import run_study
from tables import customers

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

FOREST = RandomForestClassifier(12, random_state=0)
TREES = {
    "tree": DecisionTreeClassifier(random_state=0),
    "forest": FOREST,
    "extra trees": ExtraTreesClassifier(5, random_state=0),
    "bagging": BaggingClassifier(n_estimators=5, max_features=2, random_state=0),
    "scaled forest": make_pipeline(StandardScaler(), FOREST),
    "search": GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": [2, 3]}),
}
OTHERS = {
    "boosting": GradientBoostingClassifier(n_estimators=10, random_state=0),
    "histogram boosting": HistGradientBoostingClassifier(max_iter=5),
    "logistic": LogisticRegression(),
    "scaled logistic": make_pipeline(StandardScaler(), LogisticRegression()),
    "svc": CalibratedClassifierCV(SVC(), ensemble=False),
    "neighbours": KNeighborsClassifier(algorithm="kd_tree"),
}


def numbers(rows=120, columns=3):
    random = np.random.default_rng(1)
    X = random.normal(size=(rows, columns))
    return X, (X[:, 0] + X[:, 1] * X[:, 2] + random.normal(0, 0.5, rows) > 0).astype(int)


def by_all_orders(model, case, background):
    """The definition: mean marginal contributions over all orders of the features."""
    named = isinstance(background, pd.DataFrame)
    orders = list(permutations(range(background.shape[1])))
    phi = np.zeros(background.shape[1])
    for order in orders:
        mixed = background.copy()
        before = model.predict_proba(mixed)[:, 1].mean()
        for k in order:
            if named:
                mixed[mixed.columns[k]] = case.iloc[[0] * len(mixed), k].array
            else:
                mixed[:, k] = case[0, k]
            after = model.predict_proba(mixed)[:, 1].mean()
            phi[k], before = phi[k] + (after - before) / len(orders), after
    return phi


def total(explanation):
    return explanation.base_values + explanation.values.sum(axis=1)


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("kind", TREES | OTHERS)
def test_any_classifier_gets_the_shapley_values_of_its_score(kind, named):
    X, y = numbers()
    X = pd.DataFrame(X, columns=["a", "b", "c"]) if named else X
    model = (TREES | OTHERS)[kind].fit(X, y)
    result = explain(model, X[:2], background=X)
    assert result.values[0] == pytest.approx(by_all_orders(model, X[:1], X), abs=1e-6)
    # All 120 rows count; shap alone would keep 100.
    assert result.base_values == pytest.approx(model.predict_proba(X)[:, 1].mean())
    assert (result.data == np.asarray(X[:2])).all()
    assert ("TreeSHAP" in result.note) == (kind in TREES)
    assert total(explain(model, X[:4])) == pytest.approx(model.predict_proba(X[:4])[:, 1], abs=1e-6)


def test_the_study_has_the_values_of_plain_treeshap(study):
    rows = study.X_test.iloc[[4, 50, 140]]
    plain = shap_trees.import_shap().TreeExplainer(study.model)(rows)[:, :, 1]
    result = explain(study.model, rows)
    assert result.values == pytest.approx(plain.values, abs=1e-12)
    assert result.base_values == pytest.approx(0.374, abs=5e-4)
    assert result.feature_names == list(rows.columns)


def test_case_140_adds_up_against_all_training_rows(study):
    result = explain(study.model, study.X_test.iloc[[140]], background=study.X_train)
    assert total(result) == pytest.approx(study.scores[140], abs=1e-6)
    assert result.base_values == pytest.approx(
        study.model.predict_proba(study.X_train)[:, 1].mean()
    )
    assert "TreeSHAP" in result.note and "alle 398 Fälle" in result.note


def test_a_case_on_a_threshold_takes_the_branch_of_the_model():
    X = np.array([[0.1], [0.2]])
    tree = DecisionTreeClassifier().fit(X, [0, 1])
    result = explain(tree, np.array([[0.15]]), background=X)
    assert result.values[0, 0] == pytest.approx(tree.predict_proba([[0.15]])[0, 1] - 0.5)
    assert "TreeSHAP" in result.note


@pytest.mark.parametrize(
    ("model", "method"),
    [
        (FOREST, "TreeSHAP"),
        (TREES["bagging"], "TreeSHAP"),
        (TREES["search"], "TreeSHAP"),
        (make_pipeline(StandardScaler(), LogisticRegression()), "exakte"),
        (make_pipeline(make_column_transformer((OneHotEncoder(), ["Tarif"])), FOREST), "exakte"),
    ],
)
def test_text_and_gaps_are_explained_per_original_column(model, method):
    table = customers()[["Alter", "Tarif", "Newsletter", "Kündigung"]]
    study = run_study(Dataset.from_frame(table, target="Kündigung", positive="ja"), model=model)
    case = study.X_test[study.X_test["Alter"].isna()].head(1)
    result = explain(study.model, case, background=study.X_train)
    expected = by_all_orders(study.model, case, study.X_train)
    assert result.values[0] == pytest.approx(expected, abs=1e-6)
    assert result.feature_names == ["Alter", "Tarif", "Newsletter"]
    assert pd.isna(result.data[0, 0]) and result.data[0, 1] == case["Tarif"].iloc[0]
    assert method in result.note and method in explain(study.model, study.X_test[:5]).note


def test_the_estimate_is_near_the_exact_values_and_repeatable(monkeypatch):
    X, y = numbers(columns=4)
    X[:, 3] = 7
    model = KNeighborsClassifier(15).fit(X, y)
    exact = explain(model, X[:3], background=X[:30])
    monkeypatch.setattr(shapley, "EXACT_ROWS", 0)
    before = pickle.dumps(np.random.get_state())
    estimate = explain(model, X[:3], background=X[:30])
    assert "Schätzung" in estimate.note and "exakte" in exact.note
    assert estimate.values == pytest.approx(exact.values, abs=0.01)
    assert (estimate.values[:, 3] == 0).all()
    assert (explain(model, X[2], background=X[:30]).values == estimate.values[2]).all()
    assert pickle.dumps(np.random.get_state()) == before


def test_with_many_features_none_is_dropped():
    X, y = numbers(columns=40)
    model = LogisticRegression().fit(X, y)
    result = explain(model, X[:2], background=np.zeros((1, 40)))
    assert (np.sign(result.values) == np.sign(model.coef_ * X[:2])).all()


@pytest.mark.parametrize("model", [DecisionTreeClassifier(max_depth=3), LogisticRegression()])
def test_samples_are_seeded_and_stated(model):
    X, y = numbers(rows=1500)
    model.fit(X, y)
    before = pickle.dumps((model, np.random.get_state()))
    result, again = (explain(model, X, background=X, max_rows=3) for _ in range(2))
    assert "3 der 1.500" in result.note and "1.000 der 1.500" in result.note
    assert (result.data == X[result.rows]).all() and (result.values == again.values).all()
    assert pickle.dumps((model, np.random.get_state())) == before


def test_a_tree_too_large_for_shap_is_explained_all_the_same():
    X = np.random.default_rng(0).normal(size=(40_000, 2))
    tree = DecisionTreeClassifier(splitter="random", random_state=0).fit(X, np.arange(len(X)) % 2)
    assert tree.tree_.node_count > shap_trees.MAX_NODES
    result = explain(tree, X[:1], background=X[:20])
    assert result.values[0] == pytest.approx(by_all_orders(tree, X[:1], X[:20]))


def test_background_columns_are_matched_by_name(study):
    case, background = study.X_test.iloc[0], study.X_train[:5]
    turned = explain(study.model, case, background=background.iloc[:, ::-1])
    assert (turned.values == explain(study.model, case, background=background).values).all()
    with pytest.raises(ValueError, match="fehlen diese Spalten"):
        explain(study.model, case, background=background.iloc[:, 1:])


def test_without_a_background_other_models_compare_with_the_explained_rows():
    X, y = numbers()
    model = LogisticRegression().fit(X, y)
    result = explain(model, X[:9])
    assert result.base_values == pytest.approx(model.predict_proba(X[:9])[:, 1].mean())
    assert result.values[0] == pytest.approx(by_all_orders(model, X[:1], X[:9]))


def test_a_single_case_is_not_compared_with_itself():
    X, y = numbers()
    with pytest.raises(ValueError, match="background="):
        explain(LogisticRegression().fit(X, y), X[[0, 0]])


def test_a_model_fitted_on_text_labels_has_its_class_named():
    X, y = numbers()
    tree = DecisionTreeClassifier().fit(X, np.where(y, "bösartig", "gutartig"))
    assert "Score für „gutartig“" in explain(tree, X[:1]).note


def test_only_fitted_two_class_models_with_scores_are_explained():
    X, y = numbers()
    three = DecisionTreeClassifier().fit(X, np.arange(len(X)) % 3)
    for model in (LogisticRegression(), SVC().fit(X, y), three):
        with pytest.raises(ValueError, match="trainierter Klassifikator für zwei Klassen"):
            explain(model, X)


@pytest.mark.parametrize(
    "model",
    [
        RandomForestClassifier(9, class_weight="balanced"),
        RandomForestClassifier(9, class_weight="balanced_subsample"),
        BaggingClassifier(DecisionTreeClassifier(class_weight={0: 1, 1: 9})),
    ],
)
def test_weighted_trees_get_the_base_value_of_the_background_that_is_named(model):
    X = numbers(300)[0]
    result = explain(model.fit(X, X[:, 0] > 1.2), X[:50])
    assert result.base_values == pytest.approx(model.predict_proba(X[:50])[:, 1].mean())
    assert "TreeSHAP" in result.note and "alle 50 Fälle, die erklärt werden" in result.note
