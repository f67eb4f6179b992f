"""A copy of a table without the accidents of saving and reading it."""

import numpy as np
import pandas as pd
from pandas.api import types

from evalxai._tables.text import normal


def tidy(frame: pd.DataFrame) -> pd.DataFrame:
    """Normal text, NaN for gaps, and no empty rows or nameless, empty columns of a spreadsheet."""
    table = pd.DataFrame(
        {name: _cells(column).array for name, column in frame.items()}, frame.index, copy=False
    )
    gaps = table.isna()
    padding = gaps.all() & table.columns.astype(str).str.startswith("Unnamed: ")
    empty = gaps.all(axis=1).to_numpy()
    table = table.loc[~empty, ~padding].copy()
    if empty.any():  # they made pandas read whole numbers as decimals, and booleans as objects
        for name, column in table.items():
            whole = (
                types.is_float_dtype(column)
                and (column.eq(column.round()) & column.abs().lt(2**53)).all()
            )
            table[name] = column.astype("int64") if whole else column.infer_objects()
    return table


def _cells(column: pd.Series) -> pd.Series:
    """scikit-learn knows neither pd.NA nor blank text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        if types.infer_dtype(column.cat.categories) != "string":
            return column
        levels = _cells(column.cat.categories.to_series()).dropna().unique()
        return _cells(column.astype(object)).astype(pd.CategoricalDtype(levels, column.cat.ordered))
    if isinstance(column.dtype, np.dtype) and not types.is_object_dtype(column):
        return column
    cells = column.astype(object)
    if texts := {cell for cell in cells.to_numpy() if isinstance(cell, str)}:
        changed = {
            text: clean or np.nan for text in texts if text != (clean := normal(text) or None)
        }
        if changed:
            cells = cells.map(
                lambda cell: changed.get(cell, cell) if isinstance(cell, str) else cell
            )
    cells = cells.mask(cells.isna(), np.nan)
    if isinstance(column.dtype, pd.StringDtype):  # a pipeline may select its columns by this type
        return cells.astype(pd.StringDtype(na_value=np.nan))
    return cells.astype(float) if types.infer_dtype(cells) == "decimal" else cells.infer_objects()
