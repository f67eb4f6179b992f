import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    StackingClassifier,
)
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from evalxai import SEED
from evalxai import study as study_module
from evalxai.data import Dataset
from evalxai.encoding import Encoder
from evalxai.importance import permutation_importance
from evalxai.metrics import auc
from evalxai.shapley import explain
from evalxai.study import run_study
from evalxai.validation import cross_validate
from tables import customers

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

LOGISTIC = make_pipeline(StandardScaler(), LogisticRegression())


def load(table):
    return Dataset.from_frame(table, target="Kündigung", positive="ja")


def test_scikit_learns_table_gives_the_printed_study(study):
    table = load_breast_cancer(as_frame=True).frame
    own = run_study(Dataset.from_frame(table, target="target", positive=0))
    assert type(own.model) is RandomForestClassifier and own.note == ""
    assert (own.scores == study.scores).all() and (own.y_test == study.y_test).all()


@pytest.mark.parametrize(
    "model",
    [
        RandomForestClassifier(20),
        GradientBoostingClassifier(n_estimators=10),
        HistGradientBoostingClassifier(max_iter=10, min_samples_leaf=5),
        LogisticRegression(solver="liblinear", C=10),
        LOGISTIC,
        make_pipeline(
            SimpleImputer(keep_empty_features=True), StandardScaler(), KNeighborsClassifier()
        ),
    ],
)
def test_the_whole_analysis_runs_on_a_mixed_table(model):
    table = customers().convert_dtypes()
    table = table.assign(
        Stufe=pd.Categorical(["hoch", "tief", None] * 40, ["tief", "mittel", "hoch"], ordered=True),
        App=pd.array([True, False, None, True] * 30),
        Land="DE",
        Leer=np.nan,
    )
    table[2024] = 1
    study = run_study(load(table.set_axis(["x", "y"] * 60)), model=model)
    assert set(study.X_test["Tarif"].dropna()) == {"Basis", "Plus", "Größe <XL>"}
    assert (study.model.predict_proba(study.X_test)[:, 1] == study.scores).all()
    assert cross_validate(study.model, study.X_train, study.y_train).auc.mean() > 0.6
    drops = permutation_importance(study.model.predict, study.X_test, study.y_test, repeats=5)
    assert drops.mean.idxmax() == "Tarif"
    result = explain(study.model, study.X_test[:6])
    assert result.feature_names[np.abs(result.values).mean(axis=0).argmax()] == "Tarif"


def test_the_encoder_learns_from_the_training_rows_only():
    train = pd.DataFrame({"x": [1, 2, 9, np.nan], "t": ["b", "a", "a", np.nan]})
    test = pd.DataFrame({"t": ["b", "neu", None], "x": [np.nan, 100, 100]})
    one_hot = Encoder(one_hot=5, fill=True).fit(train).transform(test)
    assert one_hot.tolist() == [[2, 0, 1, 0], [100, 0, 0, 0], [100, 0, 0, 1]]
    assert Encoder(one_hot=1).fit_transform(train)[:, 1:].tolist() == [[0], [1], [1], [0]]
    np.testing.assert_equal(
        Encoder().fit(train).transform(test), [[np.nan, 1], [100, -1], [100, 2]]
    )


def test_ordered_categories_keep_their_order():
    sizes = pd.DataFrame({"g": pd.Categorical(list("LLSM"), list("SML"), ordered=True)})
    assert Encoder().fit_transform(sizes).ravel().tolist() == [2, 2, 0, 1]


def test_a_pipelines_own_imputer_gets_the_gaps():
    model = make_pipeline(SimpleImputer(strategy="mean"), StandardScaler(), LogisticRegression())
    study = run_study(load(customers()), model=model)
    assert study.model[-1][0].statistics_[0] == pytest.approx(study.X_train["Alter"].mean())


@pytest.mark.parametrize(
    "step",
    [
        make_column_transformer((OneHotEncoder(), ["Tarif"])),
        FunctionTransformer(lambda table: table[["Tarif"]] == "Plus"),
    ],
)
def test_a_pipeline_that_names_columns_gets_the_table_itself(step):
    model = make_pipeline(step, LogisticRegression())
    study = run_study(load(customers()), model=model)
    direct = clone(model).fit(study.X_train, study.y_train)
    assert study.scores == pytest.approx(direct.predict_proba(study.X_test)[:, 1])
    assert auc(study.y_test, study.scores) > 0.7


def test_the_callers_model_stays_as_it_is_and_the_result_is_repeatable():
    model = RandomForestClassifier(5).fit([[0], [1]], ["a", "b"])
    before = pickle.dumps((model, np.random.get_state()))
    first, second = (run_study(load(customers()), model=model) for _ in range(2))
    assert (first.scores == second.scores).all()
    assert pickle.dumps((model, np.random.get_state())) == before


def rare(positives):
    table = customers(800)
    return load(table.assign(Kündigung=np.where(table.index < positives, "ja", "nein")))


def test_one_per_cent_positives_reach_every_fold():
    study = run_study(rare(8), model=LOGISTIC)
    assert study.y_test.sum() >= 2
    assert np.isfinite(cross_validate(study.model, study.X_train, study.y_train).auc).all()


def test_too_few_cases_are_refused_before_fitting():
    with pytest.raises(ValueError, match=r"„Kündigung“.*„ja“: 7.*mindestens 8"):
        run_study(rare(7))


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (SVC(), "keine Wahrscheinlichkeiten"),
        (make_pipeline(StandardScaler(), SVC()), "CalibratedClassifierCV"),
        (LinearRegression(), "keine Wahrscheinlichkeiten"),
        (LogisticRegression, "samt Klammern"),
        (make_pipeline(make_column_transformer(("passthrough", ["Tariff"])), LOGISTIC), "Spalten"),
    ],
)
def test_an_unfit_model_gets_a_german_message(model, expected):
    with pytest.raises((ValueError, TypeError), match=expected):
        run_study(load(customers()), model=model)


@pytest.mark.parametrize(
    "model",
    [
        StackingClassifier([("linear", LOGISTIC), ("forest", RandomForestClassifier(5))]),
        HistGradientBoostingClassifier(categorical_features=["Tarif"], max_iter=10),
    ],
)
def test_models_that_tell_late_or_name_their_categories_work(model):
    study = run_study(load(customers(300)), model=model)
    assert auc(study.y_test, study.scores) > 0.7


def test_a_failure_in_one_fold_gets_a_german_message():
    data = load(customers())
    data.X.loc[0, "Tarif"] = "selten"
    model = make_pipeline(make_column_transformer((OneHotEncoder(), ["Tarif"])), LOGISTIC[-1])
    with pytest.raises(ValueError, match=r"96 Trainingsfällen.*handle_unknown.*selten"):
        cross_validate(model, data.X, data.y)


def test_on_a_large_table_the_trees_are_bounded_and_the_study_says_so(monkeypatch):
    monkeypatch.setattr(study_module, "LARGE", 100)
    monkeypatch.setattr(study_module, "MAX_LEAVES", 4)
    monkeypatch.setattr(study_module, "MAX_DRAWS", 42)  # of 84 training rows
    study = run_study(load(customers()))
    limits = {"max_leaf_nodes": 4, "max_depth": 20, "max_samples": 0.5}
    at_once = RandomForestClassifier(300, random_state=SEED, **limits)
    assert study.model[-1].get_params() == at_once.get_params()
    direct = make_pipeline(Encoder(), at_once).fit(study.X_train, study.y_train)
    assert (direct.predict_proba(study.X_test)[:, 1] == study.scores).all()
    assert "höchstens 4 Blätter" in study.note
