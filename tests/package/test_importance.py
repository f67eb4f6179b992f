from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import inspection
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from evalxai._tables import shuffling
from evalxai.importance import permutation_importance, ranked
from evalxai.metrics import positive_scores


@pytest.fixture
def table():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(80, 3)), random.permutation(80) * 2, list("abc"))
    return X, (X["a"] + X["b"] + random.normal(size=80) > 0).to_numpy(dtype=int)


@pytest.mark.parametrize("cells", [1, 2000, 10**6])
@pytest.mark.parametrize(
    "model",
    [RandomForestClassifier(4, random_state=0), LogisticRegression(), KNeighborsClassifier()],
)
def test_equals_scikit_learn_whatever_the_batch_size(table, model, cells, monkeypatch):
    monkeypatch.setattr(shuffling, "BATCH_CELLS", cells)
    model.fit(*table)
    ours = permutation_importance(model.predict, *table, repeats=4, seed=cells)
    theirs = inspection.permutation_importance(model, *table, n_repeats=4, random_state=cells)
    np.testing.assert_array_equal(ours.drops, theirs.importances)
    np.testing.assert_allclose(ours.std, theirs.importances_std, atol=1e-15)


def test_equals_scikit_learn_with_text_columns_and_another_score(table):
    X, y = table
    X = X.assign(a=np.where(X["a"] > 0, "ja", "nein"), b=pd.qcut(X["b"], 3, labels=list("xyz")))
    encoder = make_column_transformer((OneHotEncoder(), ["a", "b"]), remainder="passthrough")
    model, before = make_pipeline(encoder, LogisticRegression()).fit(X, y), X.copy()
    ours = permutation_importance(
        partial(positive_scores, model), X, y, score=roc_auc_score, repeats=3, seed=1
    )
    theirs = inspection.permutation_importance(
        model, X, y, scoring="roc_auc", n_repeats=3, random_state=1
    )
    np.testing.assert_allclose(ours.drops, theirs.importances, atol=1e-12)
    pd.testing.assert_frame_equal(X, before)


def test_copies_of_the_label_matter_only_as_a_group():
    y = np.arange(200) % 2
    X = pd.DataFrame({f"Kopie {i}": y for i in range(10)})
    model = RandomForestClassifier(50, random_state=0).fit(X, y)
    assert (permutation_importance(model.predict, X, y).mean == 0).all()
    grouped = permutation_importance(model.predict, X, y, groups={"alle": list(X)})
    assert grouped.mean["alle"] == pytest.approx(0.5, abs=0.03)


def test_a_group_keeps_its_rows_together_and_batches_stay_bounded(table, monkeypatch):
    monkeypatch.setattr(shuffling, "BATCH_CELLS", 1000)
    X, y = table
    X, seen = X.assign(b=X["a"]), []

    def predict(rows):
        seen.append(rows)
        return np.zeros(len(rows))

    permutation_importance(predict, X, y, groups={"beide": ["a", "b"]})
    assert all(rows["a"].equals(rows["b"]) and rows.size <= 1000 for rows in seen)


def test_a_sample_is_seeded_and_stated(table):
    model = LogisticRegression().fit(*table)
    first, second = (permutation_importance(model.predict, *table, max_rows=20) for _ in "12")
    assert "20 der 80 Fälle" in first.note
    assert first.drops.equals(second.drops)
    np.testing.assert_allclose(first.drops * 20, np.round(first.drops * 20), atol=1e-9)
    assert "allen 80" in permutation_importance(model.predict, *table, max_rows=80).note


@pytest.mark.parametrize("seed", range(5))
def test_a_sample_keeps_the_share_of_a_rare_class(seed):
    y = (np.arange(1000) < 50).astype(int)
    X, positives = pd.DataFrame({"a": y}), []

    def score(truth, predicted):
        positives.append(truth.sum())
        return 0

    permutation_importance(np.ravel, X, y, score=score, repeats=1, max_rows=100, seed=seed)
    assert set(positives) == {5}


def test_an_unknown_column_is_named(table):
    with pytest.raises(ValueError, match="'d'"):
        permutation_importance(np.zeros_like, *table, groups={"x": ["a", "d"]})


def test_the_tie_order_decides_ties_only():
    values = pd.Series({"a": 0.1 + 1e-17, "b": 0.1, "c": 0.1 + 1e-6, "d": 0.0, "e": -1e-18})
    assert list(ranked(values, ["e", "b", "a"]).index) == list("cbaed")
