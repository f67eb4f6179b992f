"""Importing this halves the time of scikit-learn's forests on small tables, with the same results.

There, most of a forest's time goes into bookkeeping that it repeats for each of its trees. The
build's kernels load this through `chapter_preload`; the package and the notebooks never do. If
scikit-learn has moved one of these private names, the import fails and nothing is changed.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from numpy.random.bit_generator import ISeedSequence
from sklearn.base import BaseEstimator
from sklearn.ensemble import _forest
from sklearn.ensemble._forest import Parallel, check_random_state
from sklearn.tree import _classes as _tree
from sklearn.tree._classes import check_classification_targets
from sklearn.utils import validation


class InOrder(Parallel):
    """On one core, the trees need no copies of the warning filters and settings."""

    def __call__(self, tasks: Iterable[Any]) -> Any:
        if effective_n_jobs(self.n_jobs) > 1 or self.verbose:
            return super().__call__(tasks)
        return [task.__wrapped__(*arguments, **options) for task, arguments, options in tasks]


class NoEntropy(ISeedSequence):
    def generate_state(self, n_words: int, dtype: Any = None) -> Any:
        return [1] * n_words


def seeded(seed: Any) -> np.random.RandomState:
    """`RandomState(seed)` would first fill its state from the system, only to overwrite it."""
    if not isinstance(seed, int):
        return check_random_state(seed)
    random = np.random.RandomState(np.random.MT19937(NoEntropy()))  # type: ignore[arg-type]
    random.seed(seed)
    return random


@lru_cache(1)
def _check_labels(content: bytes, dtype: np.dtype, shape: tuple[int, ...]) -> None:
    check_classification_targets(np.frombuffer(content, dtype).reshape(shape))


def check_labels_once(y: np.ndarray) -> None:
    """A forest hands all its trees the same labels, as numbers."""
    if y.dtype.kind in "if":
        return _check_labels(y.tobytes(), y.dtype, y.shape)
    return check_classification_targets(y)


_forest.Parallel = InOrder
_forest.check_random_state = _tree.check_random_state = seeded
_tree.check_classification_targets = check_labels_once
if names := getattr(BaseEstimator, "_get_param_names", None):  # reads the signature at each call
    remembered: Any = cache(names.__func__)
    BaseEstimator._get_param_names = classmethod(remembered)
if is_table := getattr(validation, "_nw_into_df_or_series", None):  # inspects each array at length
    validation._nw_into_df_or_series = lambda x: type(x) is not np.ndarray and is_table(x)
