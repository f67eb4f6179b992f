"""Scores of mixed rows, which take some features from a case and the rest from the background.

That is all that SHAP needs to know of a model. shap's own explainers of this kind take seconds to
compile, draw from numpy's global generator and cannot mix text.
"""

from collections.abc import Callable, Sequence
from math import ceil

import numpy as np
import pandas as pd

BATCH_CELLS = 1_000_000  # table cells per call of the model
MIN_PAIRS = 100  # of opposite orders, per case


class Mixer:
    """Mixes each of the `cases`, given by its position, with the rows of `background`."""

    def __init__(
        self,
        score: Callable[[pd.DataFrame], np.ndarray],
        cases: pd.DataFrame,
        background: pd.DataFrame,
    ) -> None:
        self.score = score
        self.background, (self.cases, self.features) = len(background), cases.shape
        self.pool = dict(pd.concat([background, cases], ignore_index=True).items())
        self.base = float(score(background).mean())
        # Every background row starts equally many orders, so the contributions add up exactly.
        self.orders = 2 * self.background * ceil(MIN_PAIRS / self.background)

    def _scores(self, case: int, rows: np.ndarray, known: np.ndarray) -> np.ndarray:
        """One score per background row in `rows`, with the case's values where `known`."""
        size, scores = max(1, BATCH_CELLS // self.features), []
        for start in range(0, len(rows), size):
            part = slice(start, start + size)
            sources = np.where(known[part].T, self.background + case, rows[part])
            mixed = {
                name: column.array.take(source)
                for (name, column), source in zip(self.pool.items(), sources, strict=True)
            }
            scores.append(self.score(pd.DataFrame(mixed, copy=False)))
        return np.concatenate(scores).astype(float)

    def worth(self, case: int, coalitions: Sequence[frozenset[int]]) -> np.ndarray:
        """For each coalition of features, the mean score over the background."""
        known = np.array([[k in S for k in range(self.features)] for S in coalitions])
        rows = np.tile(np.arange(self.background), len(coalitions))
        scores = self._scores(case, rows, known.repeat(self.background, axis=0))
        return scores.reshape(len(coalitions), -1).mean(axis=1)

    def along_orders(self, case: int, seed: int) -> np.ndarray:
        """Each feature's mean marginal contribution over random orders.

        An order turns a background row into the case, feature by feature. Its reverse is used too,
        which is exact already where at most two features interact.
        """
        m, pairs = self.features, self.orders // 2
        places = np.random.default_rng(seed).permuted(np.tile(np.arange(m), (pairs, 1)), axis=1)
        places = np.concatenate([places, m - 1 - places])
        known = places[:, None, :] < np.arange(m + 1)[:, None]
        rows = (np.arange(self.orders) % self.background).repeat(m + 1)
        scores = self._scores(case, rows, known.reshape(-1, m)).reshape(self.orders, m + 1)
        return np.take_along_axis(np.diff(scores), places, axis=1).mean(axis=0)
