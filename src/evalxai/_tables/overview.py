"""How a column was understood, in a few German words."""

import pandas as pd
from pandas.api import types

from evalxai.formatting import num, plain, quoted


def shown(value: object) -> str:
    if isinstance(value, pd.Timestamp):
        return value.strftime("%d.%m.%Y" if value == value.normalize() else "%d.%m.%Y %H:%M")
    return plain(value) if types.is_float(value) else str(value)  # type: ignore[arg-type]


def extent(column: pd.Series) -> str:
    low, high = shown(column.min()), shown(column.max())
    return low if low == high else f"{low} bis {high}"


def feature(column: pd.Series) -> tuple[str, str]:
    """Its kind, and its range or values."""
    if not column.count():
        return "leer", ""
    if types.is_numeric_dtype(column) and not types.is_bool_dtype(column):
        return "Zahl", extent(column)
    if getattr(column.dtype, "ordered", False):
        return "Stufen", extent(column)
    kind = "ja/nein" if types.infer_dtype(column) == "boolean" else "Kategorie"
    return kind, quoted(column.value_counts().loc[lambda cases: cases > 0].index, 3)


def units(column: pd.Series) -> str:
    sizes = column.value_counts().loc[lambda rows: rows > 0]
    return f"{num(len(sizes), 0)} verschiedene; Zeilen je Wert: {extent(sizes)}"
