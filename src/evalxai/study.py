"""One split, one fitted model and its scores on the test rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier

from evalxai import SEED
from evalxai._tables import splits
from evalxai._tables.encoding import with_encoder
from evalxai._tables.fitting import fitted_copy
from evalxai._tables.models import failures_explained, seeded_copy
from evalxai.data import Dataset
from evalxai.formatting import num
from evalxai.metrics import positive_scores

TEST_SHARE = 0.3

# Fully grown trees on many noisy rows fill gigabytes, and TreeSHAP takes seconds for each case.
LARGE = 3_000  # rows
MAX_LEAVES, MAX_DEPTH, MAX_DRAWS = 500, 20, 10_000


@dataclass(frozen=True, eq=False)
class Study:
    """A fitted model with its data. Labels are 1 for positive, `scores` belong to `X_test`.

    `model` takes rows as they stand in `X_test`. `note` says in German how it was fitted to them,
    and `split` how the rows were divided.
    """

    dataset: Dataset
    seed: int
    model: BaseEstimator
    X_train: pd.DataFrame
    X_test: pd.DataFrame
    y_train: np.ndarray
    y_test: np.ndarray
    scores: np.ndarray
    note: str = ""
    split: str = ""


def forest(seed: int = SEED) -> RandomForestClassifier:
    """The chapter's model, not yet fitted."""
    return RandomForestClassifier(n_estimators=300, random_state=seed)


def run_study(dataset: Dataset, *, model: BaseEstimator | None = None, seed: int = SEED) -> Study:
    """Hold back test rows and fit a copy of `model` on the rest."""
    train, test = splits.hold_back(dataset, TEST_SHARE, seed)
    X_train, y_train = dataset.X.iloc[train], dataset.y[train]
    X_test, y_test = dataset.X.iloc[test], dataset.y[test]
    model, note = _prepared(model, dataset.X, len(train), seed)
    with failures_explained("mit dieser Tabelle"):
        fitted = fitted_copy(model, X_train, y_train)
        scores = positive_scores(fitted, X_test)
    split = splits.describe(dataset, train, test)
    return Study(dataset, seed, fitted, X_train, X_test, y_train, y_test, scores, note, split)


def _prepared(
    model: BaseEstimator | None, X: pd.DataFrame, training_rows: int, seed: int
) -> tuple[BaseEstimator, str]:
    """A seeded model that takes the table's text and gaps, and a note on what that took."""
    classifier = forest(seed) if model is None else seeded_copy(model, seed)
    prepared, note = with_encoder(classifier, X)
    if model is None and len(X) > LARGE:
        share = min(1.0, MAX_DRAWS / training_rows)
        classifier.set_params(max_leaf_nodes=MAX_LEAVES, max_depth=MAX_DEPTH, max_samples=share)
        note += (
            f" Bei mehr als {num(LARGE, 0)} Zeilen hat jeder Baum höchstens {MAX_LEAVES} "
            f"Blätter und die Tiefe {MAX_DEPTH} und zieht höchstens {num(MAX_DRAWS, 0)} Fälle."
        )
    return prepared, note.strip()
