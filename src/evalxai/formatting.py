"""Numbers, lists and tables as German text."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import floor, isinf, isnan, log10

UNDEFINED = "nicht definiert"
_GERMAN = str.maketrans(",.-", ".,−")
_WORDS = "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf"


def num(value: float, digits: int = 3, *, sign: bool = False) -> str:
    """1234.5 as "1.234,500". What rounds to zero has no sign."""
    if isnan(value):
        return UNDEFINED
    plus = "+" if sign and round(float(value), digits) else ""
    return format(float(value), f"{plus}z,.{digits}f").translate(_GERMAN).replace("inf", "∞")


def word(n: float, one: str = "eins") -> str:
    """A count in prose: 3 as "drei", 13 as "13". Before a noun, pass the form of 1 as `one`."""
    if n != round(n):
        raise ValueError(f"Als Wort lässt sich nur eine ganze Zahl schreiben, nicht {n}.")
    return one if n == 1 else _WORDS.split()[int(n)] if 0 <= n <= 12 else num(n, 0)


def significant(value: float, digits: int = 3, *, sign: bool = False) -> str:
    """As many decimals as `digits` significant ones need, for values of unknown size."""
    magnitude = floor(log10(abs(value))) if abs(value) > 0 else digits - 1
    return num(value, max(0, digits - 1 - magnitude), sign=sign)


def plain(value: float) -> str:
    """A value as a table shows it: 2009 as "2009", 160.49 as "160,49". Six digits suffice."""
    digits = max(6, len(f"{abs(value):.0f}"))
    return format(Decimal(f"{value:z.{digits}g}"), "f").translate(_GERMAN)


def probability(value: float) -> str:
    """Three decimals, or as many as tell it from 0 and 1."""
    gap = min(value, 1 - value)
    return num(value, max(3, 1 - floor(log10(gap))) if 0 < gap < 0.01 else 3)


def cutoff(threshold: float, scores: Iterable[float], digits: int = 2) -> str:
    """A threshold that, typed in as printed, decides all `scores` as the exact one does.

    It is rounded down, to `digits` decimals or as many more as that takes.
    """
    if isinf(threshold):
        return num(threshold)
    below = max((s for s in scores if s < threshold), default=float("-inf"))
    exact = Decimal(repr(float(threshold)))
    while float(short := Decimal(floor(exact.scaleb(digits))).scaleb(-digits)) <= below:
        digits += 1
    return format(short, "zf").translate(_GERMAN)


def pct(share: float, digits: int = 1) -> str:
    """0.373 as "37,3 %"."""
    return UNDEFINED if isnan(share) else f"{num(100 * share, digits)}\N{NO-BREAK SPACE}%"


def span(interval: Iterable[float], style: Callable[..., str] = num, digits: int = 2) -> str:
    """(0.85, 0.975) as "0,85 bis 0,98"."""
    low, high = interval
    return UNDEFINED if isnan(low) else f"{style(low, digits)} bis {style(high, digits)}"


def listing(items: Iterable[object]) -> str:
    """Three items as "a, b und c"."""
    words = [str(item) for item in items]
    return " und ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(values: Iterable[object], most: int = 6) -> str:
    """The first few values in German quotation marks."""
    texts = [str(value) for value in values]
    shown = [f"„{text if len(text) <= 60 else text[:59] + '…'}“" for text in texts[:most]]
    return listing(shown + [f"{num(len(texts) - most, 0)} weitere"] * (len(texts) > most))


def escape(text: object) -> str:
    """Text that stays text in Markdown."""
    return re.sub(r"([\\`*_{}\[\]<>|$&#~@])", r"\\\1", " ".join(str(text).splitlines()))


@dataclass(frozen=True)
class Table:
    """A Markdown table, for `{eval}` or as a cell's output.

    The first `text_columns` are set left, the others right. Cells are plain text unless `markup`.
    """

    header: Sequence[object]
    rows: Sequence[Sequence[object]]
    text_columns: int = 1
    markup: bool = False

    def _repr_markdown_(self) -> str:
        cell = str if self.markup else escape
        rule = [":--" if i < self.text_columns else "--:" for i in range(len(self.header))]
        lines = [map(cell, self.header), rule, *(map(cell, row) for row in self.rows)]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)
