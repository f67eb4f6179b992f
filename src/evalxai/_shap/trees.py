"""The adapter to shap's TreeSHAP, for models whose score is a mean of trees."""

import warnings
from types import ModuleType

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import BaggingClassifier
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from evalxai._tables.door import names_of
from evalxai._tables.encoding import keeps_columns
from evalxai._tables.models import averages_trees, steps_of
from evalxai.progress import progress

# Steps that turn each column into one column, so that a contribution stays with its feature.
COLUMNWISE = (SimpleImputer, StandardScaler, MinMaxScaler, MaxAbsScaler, RobustScaler)
TREES_PER_CALL, ROWS_PER_CALL = 10, 200  # shap copies the trees, and reports long calls on stderr
MAX_NODES = 2**15 - 1  # with a background, shap counts nodes in 16 bits and would crash

Tree = dict[str, np.ndarray]


def import_shap() -> ModuleType:
    """shap, on demand: it takes a second to load, and misses a widget that we do not use."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "IProgress not found")
        import shap
    return shap


def tree_shap(
    model: BaseEstimator, X: pd.DataFrame, background: pd.DataFrame | None
) -> tuple[float, np.ndarray] | None:
    """The base value and the contributions, or None if TreeSHAP does not apply."""
    *steps, final = steps_of(model)
    if not (averages_trees(final) and all(map(_is_columnwise, steps))):
        return None
    members = _members(final, X.shape[1])
    if background is None and _is_weighted(final, members[0][0]):
        return None
    if background is not None and any(tree.tree_.node_count > MAX_NODES for tree, _ in members):
        return None
    shap, cases, masker = import_shap(), _inputs(steps, X), None
    if cases.shape != X.shape:
        return None
    if background is not None:
        masker = shap.maskers.Independent(_inputs(steps, background), max_samples=len(background))
    base, values = 0.0, np.zeros(X.shape)
    for first in progress(range(0, len(members), TREES_PER_CALL), "SHAP"):
        trees = [_describe(*member) for member in members[first : first + TREES_PER_CALL]]
        explainer = shap.TreeExplainer({"trees": trees}, masker)
        base += np.asarray(explainer.expected_value).item()
        for start in range(0, len(X), ROWS_PER_CALL):
            rows = slice(start, start + ROWS_PER_CALL)
            values[rows] += explainer.shap_values(cases[rows], check_additivity=False)
    return base / len(members), values / len(members)


def _is_columnwise(step: BaseEstimator) -> bool:
    adds_columns = getattr(step, "add_indicator", False)
    return keeps_columns(step) or (isinstance(step, COLUMNWISE) and not adds_columns)


def _is_weighted(model: BaseEstimator, member: DecisionTreeClassifier) -> bool:
    """Then the paths tell of other rows than the training rows, such as half positive ones."""
    by_class = any(getattr(part, "class_weight", None) for part in (model, member))
    return by_class or bool((member.tree_.weighted_n_node_samples % 1).any())


def _members(
    model: BaseEstimator, features: int
) -> list[tuple[DecisionTreeClassifier, np.ndarray]]:
    """The trees that the score is the mean of, each with the columns that it sees."""
    if isinstance(model, BaggingClassifier):
        return list(zip(model.estimators_, model.estimators_features_, strict=True))
    return [(tree, np.arange(features)) for tree in getattr(model, "estimators_", [model])]


def _inputs(steps: list[BaseEstimator], X: pd.DataFrame) -> np.ndarray:
    """The rows as the trees see them, rounded to float32."""
    if steps and not (keeps_columns(steps[0]) or names_of(steps[0])):
        X = X.to_numpy()
    for step in steps:
        X = step.transform(X)
    return pd.DataFrame(X).astype(np.float32).to_numpy(dtype=float)


def _describe(member: DecisionTreeClassifier, columns: np.ndarray) -> Tree:
    """A tree in shap's format, with the score of the positive class in its nodes."""
    tree = member.tree_
    left, right, shares = tree.children_left, tree.children_right, tree.value[:, 0]
    # shap may round a threshold to float32. Rounded down, it decides as before; rounded up, not.
    near = tree.threshold.astype(np.float32)
    below = np.where(near > tree.threshold, np.nextafter(near, np.float32(-np.inf)), near)
    return {
        "children_left": left,
        "children_right": right,
        "children_default": np.where(tree.missing_go_to_left, left, right),
        "features": np.where(left < 0, -1, columns[np.maximum(tree.feature, 0)]),
        "thresholds": below.astype(float),
        "values": shares[:, 1:] / shares.sum(axis=1, keepdims=True),
        "node_sample_weight": tree.weighted_n_node_samples.copy(),  # shap overwrites them
    }
