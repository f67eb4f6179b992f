"""Refuse a feature column that would be misread, naming the column, the cause and the cure."""

import re

import numpy as np
import pandas as pd
from pandas.api import types

from evalxai._tables.dates import DATE, dates_in_digits
from evalxai._tables.numbers import FEW, decimal_advice, gap_codes, numbers_as_text
from evalxai._tables.text import spelling_fault
from evalxai.formatting import num, quoted

TIME = re.compile(r"\d\d?:\d\d(:\d\d)?")
IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|no)$|^id[\W_]|(nr\.?|nummer|number)$|^(index|matrikel|kunde)$"
    r"|(customer|user|client|patient|order|row|kunden)id$)|[a-zäöüß]I[Dd]$"
)


def check_features(X: pd.DataFrame) -> None:
    """Report all unusable columns at once."""
    if X.shape[1] == 0:
        raise ValueError(
            "Die Tabelle enthält nur die Zielspalte. Nötig ist mindestens ein Merkmal."
        )
    faults = [(name, _fault(column.dropna(), column.hasnans)) for name, column in X.items()]
    if lines := [f"Die Spalte {quoted([name])} {fault}" for name, fault in faults if fault]:
        rest = [f"Betroffen sind noch {len(lines) - 8} weitere Spalten."] * (len(lines) > 8)
        advice = decimal_advice(X) if any("pd.to_numeric" in line for line in lines) else []
        raise ValueError("\n".join(lines[:8] + rest + advice))


def _fault(values: pd.Series, had_gaps: bool) -> str | None:
    """Why this column, given without its gaps, cannot be a feature."""
    if values.empty:
        return None
    kind = types.infer_dtype(values)
    if kind.startswith(("date", "time", "period")):
        return _date(values)
    if kind == "complex" or (kind.startswith("mixed") and not values.map(types.is_scalar).all()):
        return f"enthält weder einfache Zahlen noch Text. {_remove(values)}"
    if types.is_numeric_dtype(values):
        return _number_fault(values, had_gaps) or gap_codes(values)
    return _text_fault(values)


def _number_fault(values: pd.Series, had_gaps: bool) -> str | None:
    cell = f"table[{values.name!r}]"
    # Trees compute in float32, where anything larger is infinite too.
    if (huge := values.astype(float).abs() > float(np.finfo(np.float32).max)).any():
        return (
            f"enthält unendliche oder zu große Werte (Index {quoted(values.index[huge])}), oft "
            "durch eine Division durch null. Berichtigen Sie sie oder machen Sie Lücken daraus: "
            f"{cell} = {cell}.mask({cell}.abs() > 1e38)."
        )
    if len(values) <= FEW or types.is_bool_dtype(values) or (values != values.round()).any():
        return None
    if dates_in_digits(values) is not None:
        return _date(values)
    distinct = values.nunique()
    span = int(values.max()) - int(values.min()) + 1
    # Measurements in so narrow a range would repeat. A running number may lack some rows, and
    # with a gap pandas reads it as decimals.
    counts_rows = (types.is_integer_dtype(values) or had_gaps) and distinct == len(
        values
    ) > span / 2
    is_named_so = IDENTIFIER.search(str(values.name)) and distinct > 0.9 * len(values)
    if counts_rows or is_named_so or values.name == "Unnamed: 0":
        return (
            "sieht aus wie eine Kennung (ID) oder laufende Nummer; das Modell lernte daran nur "
            f"Fälle auswendig. Zählt sie die Zeit, schreiben Sie time={values.name!r}. "
            f"{_unit_or_remove(values)} Ist sie doch ein Messwert, geben Sie ihr einen Namen, der "
            f"nicht nach Kennung klingt, und nehmen Sie die Ränge: {cell} = {cell}.rank(pct=True)."
        )
    return None


def _text_fault(values: pd.Series) -> str | None:
    texts = [str(value) for value in values.unique()]
    cell = f"table[{values.name!r}]"
    as_categories = f"hilft {cell} = {cell}.astype('category')."
    declared = isinstance(values.dtype, pd.CategoricalDtype)  # categories are meant as such
    if not declared:
        dates = [t for t in texts if DATE.fullmatch(t) or (len(texts) > FEW and TIME.fullmatch(t))]
        if len(dates) > len(texts) / 2:
            return f"{_date(values)} Sind Kategorien gemeint, {as_categories}"
        if fault := numbers_as_text(values.name, texts):
            if FEW < len(texts) < len(values) and all(map(str.isalnum, texts)):
                fault += f" Ist sie eine Kennung, schreiben Sie unit={values.name!r}."
            return f"{fault} Sind Kategorien gemeint, {as_categories}"
    nearly_unique = len(texts) > max(FEW, len(values) / 2) or len(texts) == len(values) > FEW / 2
    wordy = len(texts) > FEW and np.mean([len(text.split()) for text in texts]) > 6
    if nearly_unique or wordy:
        return (
            f"hat {num(len(texts), 0)} verschiedene Werte in {num(len(values), 0)} Zeilen, etwa "
            f"{quoted(texts[:2])}: Sie ist wohl eine Kennung (ID) oder Freitext. "
            f"{_unit_or_remove(values)} Oder fassen Sie die Werte zu wenigen Kategorien zusammen."
        )
    if not declared and (fault := spelling_fault(values.name, texts)):
        return (
            f"enthält mehrere Schreibweisen desselben Werts: {fault} Ist Verschiedenes gemeint, "
            f"{as_categories}"
        )
    return None


def _date(values: pd.Series) -> str:
    return (
        f"enthält ein Datum oder eine Zeit, etwa {quoted([values.iloc[0]])}. Sagt sie, wann ein "
        f"Fall entstand, schreiben Sie time={values.name!r}; dann wird das Modell an späteren "
        "Zeilen geprüft. Ist es ein anderes Datum, etwa ein Geburtstag, leiten Sie eine Zahl "
        f"daraus ab. {_remove(values, 'Danach entfernen')}"
    )


def _unit_or_remove(values: pd.Series) -> str:
    if values.is_unique:
        return _remove(values, "Nennt sie nur den Fall, entfernen")
    return (
        "Sagt sie, zu welcher Person oder Sache eine Zeile gehört, schreiben Sie "
        f"unit={values.name!r}. {_remove(values, 'Sonst entfernen')}"
    )


def _remove(values: pd.Series, verb: str = "Entfernen") -> str:
    return f"{verb} Sie sie mit table = table.drop(columns=[{values.name!r}])."
