"""Recognise dates, and read the column that orders the rows in time."""

import re
from contextlib import suppress
from datetime import datetime

import pandas as pd
from pandas.api import types

from evalxai.formatting import quoted

MONTHS = (
    *("jan(?:uary?)?|jänner", "feb(?:r|ruary?)?", "m(?:ärz?|aerz|rz|ar|arch)", "apr(?:il)?"),
    *("ma[iy]", "jun[ie]?", "jul[iy]?", "aug(?:ust)?", "sep(?:t|tember)?", "o[ck]t(?:ober)?"),
    *("nov(?:ember)?", "de[cz](?:ember)?"),
)
MONTH = f"(?:{'|'.join(MONTHS)})"
WEEK_OR_COMPACT = r"\d{4}-?W\d\d(-?\d)?|\d{8}T\d{4,6}Z?"  # 2024-W05, 20240131T0900
DATE = re.compile(
    r"(\d{1,4}([./-]) ?\d{1,2}\2 ?\d{2,4}|\d{4}([./-])\d\d?\3\d|\d{4}-(0\d|1[012])|\d\d?/\d{4}"
    rf"|\d\d?\.\d\d?\.|(\w+, )?(\d\d?[. -]+)?{MONTH}[. -]+(\d\d?,? )?\d{{2,4}})"
    rf"([ T,]+\d\d?:\d\d.*)?|{WEEK_OR_COMPACT}",
    re.IGNORECASE,
)
GERMAN = re.compile(
    r"(?:[^\W\d]+\.?,? (?=\d\d?\.))?"  # the weekday
    rf"(?:(?P<day>\d\d?)[. -]+)?(?P<month>\d\d?(?=\.|/\d{{4}}|-\d{{4}})|{MONTH})[. /-]+"
    r"(?P<year>\d{4}|\d\d)(?:,? (?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d)?)(?: Uhr)?)?",
    re.IGNORECASE,
)


def dates_in_digits(values: pd.Series) -> pd.Series | None:
    """Whole numbers such as 20240131 or 31012024 as dates, if all of them are such."""
    for years, layout in ((values // 10_000, "%Y%m%d"), (values % 10_000, "%d%m%Y")):
        if years.between(1900, 2100).all() and values.between(10**6, 10**8).all():
            digits = values.astype(int).astype(str).str.zfill(8)
            if not (dates := pd.to_datetime(digits, format=layout, errors="coerce")).hasnans:
                return dates
    return None


def as_time(column: pd.Series) -> pd.Series:
    """Values that sort by time. What cannot be read for certain is refused."""
    if getattr(column.dtype, "ordered", False):
        return column
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object).infer_objects()
    if types.is_numeric_dtype(column):
        return _from_numbers(column)
    if types.infer_dtype(column) in ("datetime64", "period", "timedelta64", "time"):
        return column
    codes, values = pd.factorize(column.astype(str))
    texts = pd.Series(values)
    if texts.str.fullmatch(r"-?\d+").all():
        return _from_numbers(column.astype("int64"))
    # 03/04/2024 is in April here and in March in America: only a day above twelve tells.
    if (texts.str.extract(r"^(\d\d?)/\d\d?/")[0].astype(float) > 12).any():
        texts = texts.str.replace("/", ".")
    iso = texts.map(_iso).where(lambda text: text.str.match(r"\d{4}[-/.]\d"))
    dates = pd.to_datetime(iso, format="ISO8601", utc=True, errors="coerce").dt.tz_localize(None)
    if dates.hasnans:
        cell = f"table[{column.name!r}]"
        raise ValueError(
            f"In der Spalte {quoted([column.name])} (time) ist {quoted(values[dates.isna()], 3)} "
            "kein eindeutiges Datum. Gelesen werden Zahlen und Daten wie 31.01.2024 oder "
            f"2024-01-31. Berichtigen Sie die Werte oder nennen Sie ihre Form, etwa mit {cell} = "
            f"pd.to_datetime({cell}, format='%m/%d/%Y')."
        )
    return pd.Series(dates.to_numpy()[codes], column.index, name=column.name)


def _from_numbers(column: pd.Series) -> pd.Series:
    """Numbers as they are, unless pandas has made them of dates like 31.01.2024 or 01.2024."""
    whole = (column % 1 == 0).all()
    digits = column if whole else (column * 10_000).round(6)
    if (digits % 1 != 0).any():
        return column
    if digits.between(10**4, 13 * 10**4).all() and (digits % 10_000).between(1900, 2100).all():
        dates = dates_in_digits(digits + 10**6) if (digits // 10_000).nunique() > 1 else None
    else:
        dates = dates_in_digits(digits) if whole else None
    return column if dates is None else dates


def _iso(text: str) -> str:
    """A German date, or one of ISO's rarer forms, in ISO's usual one; other text as it is."""
    if re.fullmatch(WEEK_OR_COMPACT, text):
        with suppress(ValueError):
            return datetime.fromisoformat(text).isoformat()
    date = GERMAN.fullmatch(text)
    if not date or (date["month"].isdigit() and not date["day"] and len(date["year"]) == 2):
        return text
    month, year = date["month"], int(date["year"])
    if not month.isdigit():
        month = next(n for n, name in enumerate(MONTHS, 1) if re.fullmatch(name, month.lower()))
    if year < 100:
        year += 2000 if year < 69 else 1900
    clock = f"{date['hour'] or 0:0>2}{date['rest'] or ':00'}"
    return f"{year}-{month:0>2}-{date['day'] or 1:0>2}T{clock}"
