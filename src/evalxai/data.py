"""A table of cases in two classes. Which class is positive is decided here, once."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from evalxai._tables import overview
from evalxai._tables.columns import check_features
from evalxai._tables.dates import as_time
from evalxai._tables.dependence import check_independence
from evalxai._tables.door import Labels, as_labels, as_table, marked
from evalxai._tables.layout import check_labels, check_layout, check_role
from evalxai._tables.text import as_text, normal
from evalxai._tables.tidy import tidy
from evalxai.formatting import Table, num, pct


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features `X`, labels `y` (1 = positive), the class names (negative, positive) and the name
    of the column that they came from.

    `unit` says whose row each is, and `time` when it arose. `y` carries both along, also into
    `y[rows]`, so that every split and interval allows for them.
    """

    X: pd.DataFrame
    y: np.ndarray
    classes: tuple[str, str]
    target: str = "Klasse"
    unit: pd.Series | None = None
    time: pd.Series | None = None

    def __post_init__(self) -> None:
        X = as_table(self.X)
        y = as_labels(self.y, len(X))
        if self.unit is not None or self.time is not None:
            unit = None if self.unit is None else as_text(self.unit.to_frame())[:, 0]
            y = Labels(
                y,
                unit=None if unit is None else pd.factorize(unit)[0],
                time=None if self.time is None else pd.factorize(self.time, sort=True)[0],
            )
        vars(self).update(X=marked(X, y), y=y)

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        *,
        target: Hashable,
        positive: Hashable,
        unit: Hashable = None,
        time: Hashable = None,
        independent: bool = False,
    ) -> Self:
        """Take the labels from the column `target`. All but it, `unit` and `time` are features.

        What could be misread raises a `ValueError` that says why. So do rows that evidently
        belong together in a way that is not named, unless you vouch that they are `independent`.
        """
        names = check_layout(frame, target, unit, time)
        X, positive = tidy(frame), normal(positive)
        labels = X.pop(names[0])
        check_labels(labels, positive)
        units, times = (None if name is None else X.pop(name) for name in names[1:])
        check_role(units, "unit")
        check_role(times, "time")
        check_features(X)
        if any(isinstance(name, str) for name in X.columns):
            X = X.rename(columns=str)  # scikit-learn refuses names of mixed types
        y = (labels == positive).to_numpy(dtype=int)
        classes = overview.shown(labels[y == 0].iloc[0]), overview.shown(labels[y == 1].iloc[0])
        data = cls(X, y, classes, str(target), units, None if times is None else as_time(times))
        if not independent:
            check_independence(data.X, data.y)
        return data

    def overview(self) -> Table:
        """How each column was read: its role or kind, its range or values, and its gaps."""
        share = f"„{self.classes[1]}“ ({pct(self.y.mean())}), sonst „{self.classes[0]}“"
        rows = [(self.target, "Zielspalte", share, "0")]
        if self.unit is not None:
            rows.append((self.unit.name, "Kennung", overview.units(self.unit), "0"))
        if self.time is not None:
            rows.append((self.time.name, "Zeit", overview.extent(self.time), "0"))
        for name, column in self.X.items():
            rows.append((name, *overview.feature(column), num(column.isna().sum(), 0)))
        return Table(["Spalte", "Gelesen als", "Werte", "Lücken"], rows, text_columns=3)
