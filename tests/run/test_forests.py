"""The kernels' quicker forests against scikit-learn as it comes."""

import os
import subprocess
import sys

from projects import ROOT

TRIAL = """
import numpy as np
from sklearn.datasets import load_wine
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier

X, y = load_wine(return_X_y=True, as_frame=True)
for model, labels in [
    (RandomForestClassifier(20, random_state=2**32 - 1), y),
    (RandomForestClassifier(9, random_state=0, oob_score=True, n_jobs=2), y.map("ABC".__getitem__)),
    (RandomForestClassifier(9, random_state=np.random.RandomState(1), max_samples=0.5), y == 1),
    (ExtraTreesClassifier(9, random_state=3, class_weight="balanced_subsample"), y),
    (RandomForestRegressor(9, random_state=4), X["ash"]),
    (DecisionTreeClassifier(random_state=5, max_features=2), y.map("ABC".__getitem__)),
    (DecisionTreeClassifier(random_state=-1), y),
    *[(DecisionTreeClassifier(), X["ash"])] * 2,
]:
    try:
        model.fit(X, labels)
        scores = getattr(model, "predict_proba", model.predict)(X * 1.1)
        print(model.get_params().keys(), scores.tolist(), model.feature_importances_.tolist())
    except ValueError as error:
        print("refused:", error)
"""


def printed(code):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "book/_ext")}
    return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)


def test_scores_and_errors_are_those_of_scikit_learn():
    expected = printed(TRIAL)
    assert expected.count("refused:") == 3
    assert printed(f"import chapter.run.inside.forests{TRIAL}") == expected
