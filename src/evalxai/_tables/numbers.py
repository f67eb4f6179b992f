"""Numbers that are not what they seem: left as text, or standing for a gap.

Every cure changes one column only, since an option of `read_csv` would also change the others.
"""

import re

import numpy as np
import pandas as pd

from evalxai.formatting import plain, quoted

FEW = 20  # up to this many different values, a column may always be a set of categories

NUMBER = r"[€$']?\s*[-+−]?(\d[\d.,'’\s]*(,-)?|[.,]\d+)([eE][-+]?\d+)?\s*(%|€|\$|EUR)?"
MEASUREMENT = rf"[<>]?{NUMBER}([^\W\d]|[°/]){{0,12}}"  # among few values, these are categories
GAP = re.compile(r"\W+|#.*|k\. ?A\.?|n[./]? ?[av]\.?|unbekannt|fehlt", re.IGNORECASE)
GAP_CODE = re.compile(r"-?(9+|9+\d|7{2,}|8{2,})(\.9+)?")

# What all numbers of a column look like, the condition for that reading, and the steps to take.
POINTS = (r"(\d+|\d{1,3}(\.\d{3})+)(,\d+)?", ".str.replace('.', '').str.replace(',', '.')")
COMMAS = (r"(\d+|\d{1,3}(,\d{3})+)(\.\d+)?", ".str.replace(',', '')")
READINGS = {
    "Ist das Komma ein Dezimalkomma": (
        ",",
        r"\d*[.,]?\d+([eE][-+]?\d+)?",
        ".str.replace(',', '.')",
    ),
    "Ist der Punkt ein Dezimalpunkt": (".", r"\d*\.?\d+([eE][-+]?\d+)?", ""),
    "Trennt der Punkt Tausender": (".", *POINTS),
    "Trennt das Komma Tausender": (",", *COMMAS),
}


def numbers_as_text(name: object, texts: list[str]) -> str | None:
    number = re.compile(MEASUREMENT if len(texts) > FEW else NUMBER)
    numbers = [text for text in texts if number.fullmatch(text)]
    others = [text for text in texts if not number.fullmatch(text)]
    odd = [text for text in numbers if not text.isdigit()]
    words = [text for text in others if not GAP.fullmatch(text)]
    # A few codes such as "1", "2", "3+" or "1", "2", "mehr" are categories.
    are_codes = len(numbers) <= FEW and not odd and (words or not others)
    if len(numbers) < max(1, len(words)) or are_codes:
        return None
    cell, cures = f"table[{name!r}]", []
    source = f"{cell}.astype('string').str.strip()"
    if others:
        source += f".replace({others[:FEW]}, None)"
        cures.append(
            f"Was keine Zahl ist ({quoted(others)}), gilt im Folgenden als Lücke, wie beim "
            f"Einlesen mit na_values={ {name: others[:FEW]} }."
        )
    readings = {
        f"{condition}, hilft": steps
        for condition, (mark, form, steps) in READINGS.items()
        if any(mark in text for text in odd) and all(re.fullmatch(f"[-+]?{form}", t) for t in odd)
    }
    if all(re.fullmatch(r"[-+]\d+", text) for text in odd):
        readings = {"Es hilft": ""}
    cures += [
        f"{lead} {cell} = pd.to_numeric({source}{steps})." for lead, steps in readings.items()
    ]
    if not readings:
        cures.append(
            "Entfernen Sie Einheiten und andere Zeichen; schreiben Sie alle Zahlen gleich."
        )
    return f"enthält Zahlen als Text, etwa {quoted((odd or numbers)[:2])}. {' '.join(cures)}"


def decimal_advice(X: pd.DataFrame) -> list[str]:
    """The decimal mark for the whole file, if no column speaks against it."""
    if (X.select_dtypes("number") % 1 > 0).any(axis=None):
        return []
    marks = set()
    for _, column in X.select_dtypes(exclude="number").items():
        parts = column.astype(str).drop_duplicates().str.extract(r"^-?\d+([.,])([\d.,]+)$").dropna()
        # With three digits after it, the mark may separate thousands.
        if len(parts) and not parts[1].str.fullmatch(r"\d\d?|\d{4,}").any():
            return []
        marks |= set(parts[0])
    advice = "Für alle Spalten zugleich: Lesen Sie die Datei mit decimal={!r} ein."
    return [advice.format(*marks)] if len(marks) == 1 else []


def gap_codes(values: pd.Series) -> str | None:
    """Up to three values at one end, far from all others, that look like a code for "unknown"."""
    levels, counts = np.unique(values.to_numpy(dtype=float), return_counts=True)
    for size in (3, 2, 1):
        for end in (slice(None, size), slice(-size, None)):
            codes, rest = levels[end], np.delete(levels, end)
            if len(rest) > 1 and _are_codes(codes, counts[end].sum(), rest, len(values)):
                cell = f"table[{values.name!r}]"
                listed = [int(code) if code % 1 == 0 else float(code) for code in codes]
                return (
                    f"enthält {quoted(map(plain, codes))}, weit weg von allen anderen Werten "
                    f"({plain(rest[0])} bis {plain(rest[-1])}). Steht das für eine Lücke, hilft "
                    f"{cell} = {cell}.mask({cell}.isin({listed})) oder beim Einlesen "
                    f"na_values={ {values.name: listed} }. Ist es ein echter Wert, nehmen Sie die "
                    f"Ränge: {cell} = {cell}.rank(pct=True)."
                )
    return None


def _are_codes(codes: np.ndarray, cases: int, rest: np.ndarray, rows: int) -> bool:
    distance, width = max(rest[0] - codes[-1], codes[0] - rest[-1]), rest[-1] - rest[0]
    if 0 in codes or distance <= 3 * width / (len(rest) - 1):
        return False
    whole, repeated = (codes % 1 == 0).all(), cases >= max(3, rows / 100)
    typical = all(GAP_CODE.fullmatch(f"{code:.12g}") for code in codes)
    if typical and distance >= (1 if repeated else 3) * width:
        return True
    only_negative = codes[-1] < 0 <= rest[0] and distance > width / 20
    return bool(whole and repeated and len(rest) > 4 and (only_negative or distance > 10 * width))
