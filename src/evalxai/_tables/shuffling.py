"""Predictions for many shuffled copies of a table, in few large calls of the model."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd

from evalxai.progress import progress

# Table cells per call of the model: enough to hide the cost of a call, about 16 MB of numbers.
BATCH_CELLS = 2_000_000


def shuffled_predictions(
    predict: Callable[[pd.DataFrame], np.ndarray],
    X: pd.DataFrame,
    groups: Iterable[Sequence[Hashable]],
    repeats: int,
    seed: int,
) -> Iterator[np.ndarray]:
    """For each group of columns in turn, `repeats` predictions with that group shuffled."""
    copies = list(product(groups, _row_orders(len(X), repeats, seed)))
    size = max(1, BATCH_CELLS // X.size)
    for start in progress(range(0, len(copies), size), "Permutation"):
        batch = copies[start : start + size]
        yield from predict(_stack(X, batch)).reshape(len(X), len(batch)).T


def _row_orders(rows: int, repeats: int, seed: int) -> list[np.ndarray]:
    """The row orders that scikit-learn draws for this seed. It uses them for every column."""
    random = np.random.RandomState(np.random.RandomState(seed).randint(2**31, dtype=np.int64))
    step, orders = np.arange(rows), [np.arange(rows)]
    for _ in range(repeats):
        random.shuffle(step)
        orders.append(orders[-1][step])
    return orders[1:]


def _stack(X: pd.DataFrame, copies: list[tuple[Sequence[Hashable], np.ndarray]]) -> pd.DataFrame:
    """One table of all copies, each with its group of columns in its own row order.

    The versions of a row stand together. They mostly take the same path through a tree, which
    the processor learns to foresee.
    """
    columns = {}
    for name in X.columns:
        rows = np.repeat(np.arange(len(X))[:, None], len(copies), axis=1)
        for position, (group, order) in enumerate(copies):
            if name in group:
                rows[:, position] = order
        columns[name] = X[name].array.take(rows.ravel())
    return pd.DataFrame(columns, copy=False)
