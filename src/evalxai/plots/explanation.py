"""Figures that answer "what does the model rely on?"."""

from collections.abc import Iterable, Mapping, Sequence
from math import floor, log10
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from evalxai.formatting import num, plain, significant
from evalxai.plots.chart import Chart, wrapped
from evalxai.plots.style import GREEN, GREY, INK, NEGATIVE, POSITIVE, PURPLE

LARGE = 13  # points, where the labels carry the figure: 11 pixels on a phone
LOW_TO_HIGH = LinearSegmentedColormap.from_list("low to high", ["#F0C93A", "#2E9C78", "#3B1F66"])


def _rows(names: Iterable[object], height: float) -> tuple[list[str], float]:
    """Labels for rows of this height, and the inches that the rows need together."""
    labels = [wrapped(name) for name in names]
    return labels, len(labels) * (0.5 if "\n" in "".join(labels) else height)


def bars(
    panels: Mapping[str, pd.Series],
    *,
    spread: Mapping[str, pd.Series] | None = None,
    unit: Sequence[str] = (),
    same_scale: bool = False,
) -> Chart:
    """One panel of bars per title, side by side, with the rows of the first one.

    `spread` gives error bars by title, `unit` one axis label per panel.
    """
    names = next(iter(panels.values())).index
    spread = spread or {}
    columns = {**panels, **{f"{title}: Streuung": values for title, values in spread.items()}}
    data = pd.DataFrame({title: values.loc[names] for title, values in columns.items()})
    layout = {"ncols": len(panels), "sharex": same_scale, "sharey": True, "squeeze": False}
    labels, height = _rows(names, 0.27)
    with Chart(data.reset_index(names="Merkmal"), height=1.2 + height, **layout) as chart:
        for i, (ax, title) in enumerate(zip(chart.ax[0], panels, strict=True)):
            errors = data.get(f"{title}: Streuung")
            colour = (PURPLE, GREEN, GREY)[i % 3]
            whiskers = {"ecolor": INK, "elinewidth": 1}
            ax.barh(range(len(names)), data[title], 0.68, xerr=errors, color=colour,
                    alpha=0.75, error_kw=whiskers)  # fmt: skip
            ax.axvline(0, color=GREY, linewidth=0.8)
            ax.set(title=title, xlabel=unit[i] if unit else "", ylim=(len(names) - 0.4, -0.6))
            ax.set_yticks(range(len(names)), labels)
            ax.locator_params(axis="x", nbins=6 // len(panels) + 1)
            ax.tick_params(axis="y", length=0)
            ax.spines["left"].set_visible(False)
            ax.grid(axis="x")
    return chart


def describe(name: object, value: object) -> str:
    """A feature with its value in one case, such as "Fläche (Extrem) = 1239"."""
    if pd.isna(value):
        return f"{name}: fehlt"
    if isinstance(value, bool | np.bool_):
        return f"{name} = {'ja' if value else 'nein'}"
    if isinstance(value, Real):
        return f"{name} = {plain(float(value))}"
    return f"{name} = {value}"


def largest(contributions: pd.Series, values: pd.Series | None, top: int) -> pd.Series:
    """The `top` strongest contributions, labelled with their values, and the sum of the rest."""
    ordered = contributions.sort_values(key=abs, ascending=False, kind="stable")
    shown = ordered if len(ordered) <= top + 1 else ordered.iloc[:top]
    steps = shown if values is None else shown.rename(lambda name: describe(name, values[name]))
    if rest := len(ordered) - len(shown):
        others = pd.Series({f"{rest} weitere Merkmale": ordered.iloc[top:].sum()})
        steps = pd.concat([steps, others])
    return steps


def _signed(contribution: float) -> str:
    """Three decimals, or more where these would all be zero."""
    tiny = 1e-9 < abs(contribution) < 0.001
    return significant(contribution, 1, sign=True) if tiny else num(contribution, sign=True)


def _width(low: float, high: float) -> float:
    """The range of the scores drawn, however small, unless it is only rounding noise."""
    return high - low if high - low > 1e-9 else 0.02


def _ends(base: float, score: float) -> tuple[str, str]:
    """Three decimals for both, or as many as tell them from 0, from 1 and from each other."""
    gaps = [abs(gap) for gap in (base, score, 1 - base, 1 - score, score - base)]
    smallest = min((gap for gap in gaps if gap > 1e-9), default=1)
    digits = max(3, -floor(log10(round(smallest, 12))))
    return num(base, digits), num(score, digits)


def waterfall(
    base: float,
    contributions: pd.Series,
    values: pd.Series | None = None,
    *,
    positive: str,
    top: int = 8,
) -> Chart:
    """From the base value at the top, contribution by contribution, to the score at the bottom."""
    steps = largest(contributions, values, top)
    ends = base + steps.cumsum().to_numpy()
    starts, last = ends - steps.to_numpy(), len(steps) + 1
    names = ["Basiswert", *steps.index, "Score"]
    labels, height = _rows(names, 0.3)
    data = pd.DataFrame({"Schritt": names, "Beitrag": [np.nan, *steps, np.nan]})
    data["Stand"] = [base, *ends, ends[-1]]
    with Chart(data, height=1.0 + height) as chart:
        ax = chart.ax
        colours = [POSITIVE if step > 0 else NEGATIVE for step in steps]
        ax.barh(range(1, last), steps, 0.66, left=starts, color=colours)
        ax.vlines([base, *ends], range(last), range(1, last + 1), color=GREY, lw=0.8, zorder=0)
        ax.plot([base, ends[-1]], [0, last], "o", color=INK)
        beside = {"xytext": (6, 0), "textcoords": "offset points", "va": "center"}
        for row, (step, edge) in enumerate(zip(steps, np.maximum(starts, ends), strict=True), 1):
            ax.annotate(_signed(step), (edge, row), **beside)
        for text, spot in zip(_ends(base, ends[-1]), [(base, 0), (ends[-1], last)], strict=True):
            ax.annotate(text, spot, weight="bold", **beside)
        ax.set_yticks(range(last + 1), labels)
        for label in ax.get_yticklabels()[::last]:
            label.set_fontweight("bold")
        low, high = data["Stand"].min(), data["Stand"].max()
        margin = 0.05 * _width(low, high)
        ax.set(xlim=(low - margin, high + margin), ylim=(last + 0.6, -0.6))
        ax.set_xlabel(wrapped(f"Score für „{positive}“"))
        ax.locator_params(axis="x", nbins=5)
        ax.tick_params(axis="y", length=0)
        ax.spines["left"].set_visible(False)
    return chart


def _forces(contributions: pd.Series, values: pd.Series | None, top: int) -> pd.Series:
    """The `top` strongest contributions, then the sum of the rest for either direction."""
    pushing = contributions[contributions != 0]
    ordered = pushing.sort_values(key=abs, ascending=False, kind="stable")
    parts, rest = [largest(ordered.iloc[:top], values, top)], ordered.iloc[top:]
    for side in (rest[rest > 0], rest[rest < 0]):
        alone = len(side) < 2
        summed = pd.Series({f"{len(side)} weitere": side.sum()})
        parts.append(largest(side, values, 1) if alone else summed)
    return pd.concat(parts).astype(float)


def _widen_for_texts(ax: Axes) -> None:
    """Texts keep their size while the axis shrinks, so making room takes several rounds."""
    for _ in range(8):
        corners = np.vstack([text.get_window_extent().get_points() for text in ax.texts])
        edges = [*ax.transData.inverted().transform(corners)[:, 0], *ax.get_xlim()]
        ax.set_xlim(min(edges), max(edges))


def force(
    base: float,
    contributions: pd.Series,
    values: pd.Series | None = None,
    *,
    positive: str,
    top: int = 5,
) -> Chart:
    """Raising contributions push from the left, lowering ones from the right, up to the score."""
    steps, score = _forces(contributions, values, top), base + contributions.sum()
    sides = {1: steps[steps > 0], -1: steps[steps < 0]}
    rows = max(len(side) for side in sides.values())
    low, high = score - sides[1].sum(), score - sides[-1].sum()
    data = pd.DataFrame({"Schritt": ["Basiswert", *steps.index, "Score"]})
    data["Wert"] = [base, *steps, score]
    with Chart(data, height=2.1 + 0.52 * rows) as chart:
        ax, span = chart.ax, _width(low, high)
        ax.set(xlim=(low - 0.05 * span, high + 0.05 * span), ylim=(-0.9 - rows, 1.6), yticks=[])
        offset: dict[str, Any] = {"textcoords": "offset points", "va": "center"}
        for sign, side in sides.items():
            colour, align = (POSITIVE, "right") if sign > 0 else (NEGATIVE, "left")
            tip, point = score, 0.0
            for place, (name, step) in enumerate(side.items()):
                # Each arrow's point fits into the notch of the stronger one before it.
                tail, notch = tip - step, sign * min(0.02 * span, abs(step))
                ax.fill([tip - point, tip, tip - point, tail - notch, tail, tail - notch],
                        [0.4, 0, -0.4, -0.4, 0, 0.4], fc=colour, ec="white", lw=1.2)  # fmt: skip
                # The innermost label hangs lowest, so that no line crosses a text.
                x, y = (tip - point + tail - notch) / 2, place - len(side) - 0.2
                ax.vlines(x, y - 0.4, -0.4, color=colour, lw=0.8)
                ax.annotate(f"{name}\n{_signed(step)}", (x, y), (-4 * sign, 0), ha=align,
                            size=LARGE, linespacing=1.05, **offset)  # fmt: skip
                tip, point = tail, notch
        outwards = 1 if score > base else -1
        base_text, score_text = _ends(base, score)
        marks = (
            (f"Basiswert {base_text}", base, -outwards),
            (f"Score {score_text}", score, outwards),
        )
        for text, x, sign in marks:
            ax.vlines(x, 0.4, 1.3, color=INK, lw=1.2)
            ax.annotate(text, (x, 0.95), (5 * sign, 0), weight="bold", size=LARGE,
                        ha="left" if sign > 0 else "right", **offset)  # fmt: skip
        arrow = {"arrowstyle": "-|>", "color": INK, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", (score, 0.95), (base, 0.95), arrowprops=arrow)
        _widen_for_texts(ax)
        left, right = ax.get_xlim()
        ticks = MaxNLocator(7, steps=[1, 2, 5]).tick_values(left, right)
        ax.set_xticks([x for x in np.round(ticks, 9) if max(left, 0) <= x <= min(right, 1)])
        ax.set_xlabel(f"Score für „{positive}“", size=LARGE)
        ax.tick_params(labelsize=LARGE)
        ax.xaxis.set(ticks_position="top", label_position="top")
        ax.spines[:].set_visible(False)
        ax.spines["top"].set_visible(True)
    return chart


def _levels(values: pd.Series) -> np.ndarray:
    """Ranks from 0 (lowest) to 1 (highest); NaN for gaps and for values without an order."""
    if not pd.api.types.is_numeric_dtype(values):
        return np.full(len(values), np.nan)
    ranks = values.astype(float).rank().to_numpy()
    low, high = pd.Series(ranks).agg(["min", "max"])
    return (ranks - low) / (high - low) if high > low else ranks * 0 + 0.5


def _swarm(contributions: np.ndarray, width: float) -> pd.DataFrame:
    """Stack dots that share a column of this width, and leave out those that others would hide."""
    dots = pd.DataFrame({"x": contributions, "column": np.round(contributions / width)})
    place = dots.groupby("column").cumcount()
    offset = (place + 1) // 2 * (-1) ** place  # 0, -1, 1, -2, 2, ...
    dots["y"] = (offset * min(0.12, 0.4 / max(1, offset.abs().max())) / 0.04).round() * 0.04
    return dots.drop_duplicates(["column", "y"])


def beeswarm(
    contributions: pd.DataFrame, values: pd.DataFrame, *, positive: str, top: int = 10
) -> Chart:
    """One row for each of the `top` strongest features, one dot per case, coloured by its value.

    Both tables hold the same cases in the same order. Text, categories and gaps are grey crosses.
    """
    if len(contributions) != len(values):
        raise ValueError("Beiträge und Merkmalswerte müssen dieselben Fälle enthalten.")
    names = contributions.abs().mean().sort_values(ascending=False, kind="stable").index[:top]
    shown = contributions[names].to_numpy(dtype=float).T
    levels = np.array([_levels(values[name]) for name in names])
    data = pd.DataFrame({"Merkmal": names.repeat(len(values)), "Beitrag": shown.ravel()})
    data.insert(1, "Wert", values[names].to_numpy(dtype=object).T.ravel())
    labels, height = _rows(names, 0.38)
    with Chart(data, height=1.3 + height) as chart:
        ax = chart.ax
        style = {"s": 11, "clip_on": False, "zorder": 2}
        for row, level in enumerate(levels):
            dots = _swarm(shown[row], width=(np.ptp(shown) or 1) / 70)
            dots = dots.assign(y=dots["y"] + row, level=level[dots.index])
            known, other = dots.dropna(), dots[dots["level"].isna()]
            ax.scatter(known["x"], known["y"], color=LOW_TO_HIGH(known["level"]), lw=0, **style)
            ax.scatter(other["x"], other["y"], color=GREY, marker="x", lw=0.8, **style)
        ax.axvline(0, color=GREY, linewidth=0.8, zorder=1)
        ax.set_yticks(range(len(names)), labels)
        ax.set_ylim(len(names) - 0.4, -0.6)
        ax.set_xlabel(wrapped(f"Beitrag zum Score für „{positive}“"))
        ax.locator_params(axis="x", nbins=6)
        ax.tick_params(axis="y", length=0)
        ax.spines["left"].set_visible(False)
        ax.grid(axis="y")

        key = {"Merkmalswert:": Line2D([], [], ls="")}
        for label, share in {"niedrig": 0.0, "mittel": 0.5, "hoch": 1.0}.items():
            key[label] = Line2D([], [], ls="", marker="o", color=LOW_TO_HIGH(share))
        if np.isnan(levels).any():
            key["Kategorie oder fehlend"] = Line2D([], [], ls="", marker="x", color=GREY)
        chart.figure.legend(key.values(), key, loc="outside upper right", ncols=len(key),
                            handlelength=0.8, handletextpad=0.3, columnspacing=1)  # fmt: skip
    return chart
