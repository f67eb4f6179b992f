import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    StackingClassifier,
)
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from evalxai import SEED
from evalxai import study as study_module
from evalxai._tables import fitting
from evalxai._tables.encoding import encoder
from evalxai.data import Dataset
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
    one_hot = encoder(train, one_hot=5, fill=True).fit(train).transform(test)
    assert one_hot.tolist() == [[2, 0, 0, 1], [100, 0, 0, 0], [100, 1, 0, 0]]
    codes = encoder(train, one_hot=0, fill=False).fit(train).transform(test)
    np.testing.assert_equal(codes, [[np.nan, 2], [100, -1], [100, 0]])


def test_ordered_categories_keep_their_order():
    sizes = pd.DataFrame({"g": pd.Categorical([*"LLSM", None], list("SML"), ordered=True)})
    assert encoder(sizes, 0, False).fit_transform(sizes).ravel().tolist() == [2, 2, 0, 1, -1]


def test_the_model_reads_new_rows_as_the_table_was_read():
    study = run_study(load(customers()), model=LOGISTIC)
    saved = study.X_test.assign(Tarif=study.X_test["Tarif"].str.normalize("NFD") + " ")
    assert (study.model.predict_proba(saved)[:, 1] == study.scores).all()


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
    monkeypatch.setattr(fitting, "MANY_ROWS", 10)
    study = run_study(load(customers()))
    limits = {"max_leaf_nodes": 4, "max_depth": 20, "max_samples": 0.5}
    at_once = RandomForestClassifier(300, random_state=SEED, **limits)
    assert study.model[-1].get_params() == at_once.get_params()
    direct = make_pipeline(encoder(study.X_train, 0, False), at_once).fit(
        study.X_train, study.y_train
    )
    assert (direct.predict_proba(study.X_test)[:, 1] == study.scores).all()
    assert "höchstens 4 Blätter" in study.note


def test_no_result_depends_on_the_number_of_cores(monkeypatch):
    monkeypatch.setattr(fitting, "MANY_ROWS", 10)
    model, results = RandomForestClassifier(12, min_samples_leaf=7), set()
    for cores in (1, 2, 5):
        monkeypatch.setattr(fitting, "cpu_count", lambda cores=cores: cores)
        study = run_study(load(customers()), model=model)
        results.add(study.scores.tobytes())
    assert results == {study.model.predict_proba(study.X_test)[:, 1].tobytes()}


@pytest.mark.parametrize("in_a_search", [False, True])
def test_a_splitter_inside_the_model_gets_the_seed(in_a_search):
    model = CalibratedClassifierCV(LOGISTIC, cv=StratifiedKFold(3, shuffle=True))
    if in_a_search:
        model = GridSearchCV(model, {"cv": [StratifiedKFold(2, shuffle=True)]}, cv=2)
    data = load(customers()[["Umsatz in $", "Kündigung"]])
    assert (run_study(data, model=model).scores == run_study(data, model=model).scores).all()
    assert model.get_params()["estimator__cv" if in_a_search else "cv"].random_state is None
    first, second = (cross_validate(model, data.X, data.y).scores for _ in "12")
    assert (first == second).all()


def test_a_part_that_has_learnt_already_is_refused():
    data = load(customers()[["Umsatz in $", "Kündigung"]])
    learnt = clone(LOGISTIC).fit(data.X, data.y)
    for model in (
        FrozenEstimator(learnt),
        CalibratedClassifierCV(FrozenEstimator(learnt)),
        make_pipeline(FrozenEstimator(learnt[0]), LogisticRegression()),
        StackingClassifier([("a", learnt)], cv="prefit"),
    ):
        with pytest.raises(ValueError, match="Testzeilen gesehen"):
            run_study(data, model=model)
        with pytest.raises(ValueError, match="Testzeilen gesehen"):
            cross_validate(model, data.X, data.y)
