"""Groups of features to shuffle together: the user's own, or found by their correlation."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from evalxai._tables.door import Rows, as_table


def feature_groups(
    X: Rows,
    given: Mapping[str, Sequence[Hashable]] | None = None,
    *,
    correlation: float = 0.7,
) -> dict[str, list[Hashable]]:
    """The `given` groups, and every other column as a group of its own.

    Without `given`, numeric columns are joined while the mean absolute rank correlation between
    two groups is at least `correlation`.
    """
    X = as_table(X)
    given = _correlated(X, correlation) if given is None else given
    if not (isinstance(given, Mapping) and all(map(is_list_like, given.values()))):
        raise TypeError("Gruppen haben die Form {'Gruppe': ['Spalte A', 'Spalte B']}.")
    groups: dict[str, list[Hashable]] = {name: list(columns) for name, columns in given.items()}
    used = [name for group in groups.values() for name in group]
    rest: dict[str, list[Hashable]] = {str(name): [name] for name in X.columns if name not in used}
    if taken := [name for name in groups if name in rest]:
        raise ValueError(
            f"Diese Gruppen heißen wie eine andere Spalte: {taken}. Benennen Sie sie um."
        )
    return groups | rest


def _correlated(X: pd.DataFrame, correlation: float) -> dict[str, list[Hashable]]:
    numbers = X[sorted(X.columns, key=str)].select_dtypes(["number", "bool"])
    if numbers.shape[1] < 2:
        return {}
    # Two columns with few rows in common correlate by chance, and a constant one not at all.
    strength = numbers.rank().corr(min_periods=10).abs().fillna(0).to_numpy()
    distances = squareform(np.clip(1 - strength, 0, 1), checks=False)
    cluster = fcluster(linkage(distances, "average"), 1 - correlation, "distance")
    found = [numbers.columns[cluster == number].tolist() for number in pd.unique(cluster)]
    return {
        f"{first} + {others[0] if len(others) == 1 else f'{len(others)} weitere'}": [first, *others]
        for first, *others in found
        if others
    }
