"""Convert arguments once: columns go by name, labels and scores by position."""

from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from evalxai.formatting import num, quoted

Rows: TypeAlias = pd.DataFrame | pd.Series | np.ndarray

DEPENDENT = "evalxai.dependent"


class Labels(np.ndarray):
    """Labels that know each row's `unit` and `time`, as codes. Selecting rows selects these too.

    Every step of an analysis is handed the labels, so none can be called without the grouping.
    """

    unit: np.ndarray | None
    time: np.ndarray | None

    def __new__(cls, y: ArrayLike, unit: np.ndarray | None, time: np.ndarray | None) -> Self:
        labels = np.asarray(y).view(cls)
        labels.unit, labels.time = unit, time
        return labels

    def __array_finalize__(self, source: Any) -> None:
        same_rows = isinstance(source, Labels) and source.shape == self.shape
        self.unit, self.time = structure(source if same_rows else None)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else super().__array_wrap__(array, context, False)

    def __getitem__(self, rows: Any) -> Any:
        chosen = np.asarray(self)[rows]
        if np.ndim(chosen) != 1:
            return chosen
        return Labels(chosen, *(None if c is None else c[rows] for c in structure(self)))

    def take(self, indices: Any, *args: Any, **options: Any) -> Any:
        return self[np.arange(len(self)).take(indices, *args, **options)]

    def __reduce__(self) -> tuple[Any, ...]:
        return Labels, (np.asarray(self), *structure(self))


def structure(y: object) -> tuple[np.ndarray | None, np.ndarray | None]:
    """The codes of unit and time, each None where the labels know of none."""
    return (y.unit, y.time) if isinstance(y, Labels) else (None, None)


def marked(X: pd.DataFrame, y: np.ndarray) -> pd.DataFrame:
    """The table with a note, if its labels have a unit or time. Selecting rows keeps the note."""
    X = X.copy(deep=False)
    X.attrs = {DEPENDENT: True} if isinstance(y, Labels) else {}
    return X


def labels_for(X: pd.DataFrame, y: ArrayLike) -> np.ndarray:
    """The labels by which to split `X`. Those of a `marked` table must still know their rows."""
    if X.attrs.get(DEPENDENT) and all(codes is None for codes in structure(y)):
        raise ValueError(
            "Diese Zeilen gehören nach unit oder time zusammen, aber die Klassen wissen nichts "
            "mehr davon, und die Folds wären geschönt. Übergeben Sie study.y_train oder data.y "
            "unverändert, nicht als Liste, Series oder neues Array."
        )
    return as_labels(y, len(X))


def by_position(values: ArrayLike, cases: int | None = None) -> np.ndarray:
    """One value a case, without the index that a Series has."""
    array = np.asanyarray(values)
    array = array[:, 0] if array.shape[1:] == (1,) else array
    if array.ndim != 1 or cases not in (None, len(array)):
        raise ValueError(
            "Zu jedem Fall gehört genau eine Klasse und genau eine Vorhersage, aber die Angaben "
            f"haben die Form {array.shape}" + (f" bei {num(cases, 0)} Fällen." if cases else ".")
        )
    return array


def as_labels(labels: ArrayLike, cases: int | None = None) -> np.ndarray:
    labels = by_position(labels, cases)
    if pd.isna(labels).any() or not ((labels == 0) | (labels == 1)).all():
        raise ValueError("Erwartet werden die Klassen 1 (positiv) und 0 (negativ), sonst nichts.")
    return labels.astype(int, copy=False)


def as_scores(scores: ArrayLike) -> np.ndarray:
    """A masked score belongs to a case that no fold has judged. Any other gap is a mistake."""
    scores = np.asanyarray(scores)
    if gaps := pd.isna(np.ma.compressed(scores)).sum():
        raise ValueError(f"Jeder Fall braucht einen Score, aber es gibt Lücken (nan): {gaps}.")
    return scores.astype(float, copy=False)


def judged(truth: ArrayLike, answers: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The labels and a model's scores or decisions, without the masked cases."""
    truth = as_labels(truth)
    answers = by_position(answers, len(truth))
    if isinstance(answers, np.ma.MaskedArray):
        return truth[~np.ma.getmaskarray(answers)], answers.compressed()
    return truth, answers


def names_of(model: BaseEstimator | None) -> list[str] | None:
    """The columns that a model was fitted on, if they had names."""
    first = next((s for _, s in getattr(model, "steps", ()) if hasattr(s, "fit")), model)
    names = getattr(first, "feature_names_in_", None)
    return None if names is None else list(names)


def as_table(rows: Rows, columns: list[Any] | None = None) -> pd.DataFrame:
    """A Series is one row. An array gets the names `columns`; a table has to hold them."""
    if isinstance(rows, pd.Series):
        rows = rows.to_frame().T.infer_objects()
    elif not isinstance(rows, pd.DataFrame):
        array = np.atleast_2d(rows if isinstance(rows, np.ndarray) else np.array(rows, object))
        if columns is not None and array.shape[1] != len(columns):
            raise ValueError(f"Erwartet werden {len(columns)} Spalten, nicht {array.shape[1]}.")
        rows = pd.DataFrame(array, columns=columns).infer_objects()
    if rows.empty:
        raise ValueError("Eine Tabelle braucht mindestens eine Zeile und eine Spalte.")
    if missing := [name for name in columns or () if name not in rows.columns]:
        raise ValueError(f"In der Tabelle fehlen diese Spalten: {quoted(missing)}.")
    return rows


def for_model(model: BaseEstimator | None, rows: Rows) -> pd.DataFrame | np.ndarray:
    """The rows with the columns that the model knows, in its order. Without names, as they are."""
    names = names_of(model)
    if names is None:
        return rows if np.ndim(rows) == 2 and hasattr(rows, "shape") else as_table(rows).to_numpy()
    table = as_table(rows, names)
    return table if list(table.columns) == names else table[names]
