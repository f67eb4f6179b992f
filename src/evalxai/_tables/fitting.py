"""Every fit that the package makes, and every call for scores.

A forest on many rows uses all cores that `joblib.cpu_count()` allows. Its trees have their own
seeds, and each row's score is summed tree by tree in one thread, so no result depends on the cores.
"""

from itertools import pairwise

import numpy as np
import pandas as pd
from joblib import Parallel, cpu_count, delayed, parallel_config
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from evalxai._tables.models import FORESTS, steps_of
from evalxai.progress import progress

MANY_ROWS = 1_500  # with fewer, threads would mostly wait for Python's lock
STAGES = 5


def fitted_copy(model: BaseEstimator, X: pd.DataFrame, y: np.ndarray) -> BaseEstimator:
    """The model itself stays as it is."""
    copy, y = clone(model), np.asarray(y)
    forest = copy[-1] if isinstance(copy, Pipeline) else copy
    # Class weights and out-of-bag scores would be worked out anew at each stage.
    plain = type(forest) in FORESTS and not (forest.class_weight or forest.oob_score)
    if len(y) < MANY_ROWS or not plain:
        return copy.fit(X, y)
    if forest is not copy and len(copy) > 1:
        preparation = copy[:-1]
        X = preparation.fit_transform(X, y)
        copy.steps[:-1] = preparation.steps
    # Growing the forest in stages gives the same trees, and something to show meanwhile.
    settings = forest.get_params()
    stages = np.unique(np.ceil(np.linspace(0, forest.n_estimators, STAGES + 1)[1:]))
    with parallel_config("threading", n_jobs=cpu_count()):
        for trees in progress(stages, "Training"):
            forest.set_params(warm_start=True, n_estimators=int(trees)).fit(X, y)
    forest.set_params(**settings)
    return copy


def probabilities(model: BaseEstimator, X: pd.DataFrame | np.ndarray) -> np.ndarray:
    """`predict_proba`, as an array."""
    cores = min(cpu_count(), X.shape[0] // MANY_ROWS) if X.shape[0] >= 2 * MANY_ROWS else 1
    *steps, final = steps_of(model)
    if cores == 1 or type(final) not in FORESTS:
        return np.asarray(model.predict_proba(X))
    for step in steps:
        X = step.transform(X)
    edges = np.linspace(0, X.shape[0], cores + 1).astype(int)
    rows = X.iloc if isinstance(X, pd.DataFrame) else X
    parts = (delayed(final.predict_proba)(rows[a:b]) for a, b in pairwise(edges))
    return np.concatenate(Parallel(cores, backend="threading")(parts))
