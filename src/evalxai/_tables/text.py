"""Text as people save it: blanks and Unicode form never matter."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from evalxai.formatting import quoted

INVISIBLE = dict.fromkeys(map(ord, "\N{ZERO WIDTH SPACE}\N{SOFT HYPHEN}\ufeff"))
UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def normal(value: Any) -> Any:
    """Text composed, trimmed and with single blanks; anything else as it is."""
    if not isinstance(value, str):
        return value
    return " ".join(unicodedata.normalize("NFC", value.translate(INVISIBLE)).split())


def as_text(table: pd.DataFrame) -> np.ndarray:
    """Every cell as normal text, and a gap as empty text."""
    columns = []
    for _, column in table.items():
        codes, values = pd.factorize(column)
        # A gap in a column of whole numbers turns them into decimals.
        whole = (int(v) if isinstance(v, float) and v.is_integer() else v for v in values)
        columns.append(np.array([*(normal(str(value)) for value in whole), ""], object)[codes])
    return np.column_stack(columns)


def spelling_fault(name: object, values: Iterable[object]) -> str | None:
    """The texts that differ only in case or in how an umlaut is written, and the cure."""
    alike = defaultdict(list)
    for text in values:
        if isinstance(text, str):
            alike[text.casefold().translate(UMLAUTS)].append(text)
    twins = [texts for texts in alike.values() if len(texts) > 1]
    if not twins:
        return None
    cure = f"table[{name!r}].astype('string').str.lower()"
    if others := {
        t.lower(): a.lower() for a, *rest in twins for t in rest if t.lower() != a.lower()
    }:
        cure += f".str.normalize('NFC').str.split().str.join(' ').replace({others})"
    shown = quoted(text for texts in twins for text in texts)
    return f"{shown}. Vereinheitlichen Sie sie mit table[{name!r}] = {cure}."
