"""The data of the book's interactive figures.

Numbers that only place a mark are rounded to what a screen can show. Where readers may type their
own values, the script does the short calculation, and gets its inputs in full.
"""

from collections.abc import Mapping, Sequence
from math import isnan, sqrt
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evalxai import happiness
from evalxai.formatting import listing, num, pct
from evalxai.metrics import Counts, count, decide
from evalxai.plots.explanation import largest
from evalxai.shapley import Game
from evalxai.study import Study

if TYPE_CHECKING:
    import shap

Data = dict[str, Any]


def _places(values: ArrayLike, digits: int = 4) -> Any:
    return np.asarray(values).round(digits).tolist()


def _point(x: float, y: float) -> list[float] | None:
    return None if isnan(x) or isnan(y) else _places([x, y])


def thresholds(truth: np.ndarray, scores: np.ndarray, miss_costs: Sequence[int]) -> Data:
    """Counts, measures and costs per threshold. The last threshold lies above every score."""
    states = []
    for threshold in np.arange(102) / 100:
        c = count(truth, decide(scores, threshold))
        measures = (c.accuracy, c.precision, c.recall, c.false_positive_rate)
        states.append({
            "threshold": float(threshold),
            "text": num(threshold, 2),
            "counts": vars(c),
            "measures": [pct(value) for value in measures],
            "roc": _point(c.false_positive_rate, c.recall),
            "pr": _point(c.recall, c.precision),
            "costs": [cost * c.fn + c.fp for cost in miss_costs],
        })  # fmt: skip
    return {
        "scores": [_places(np.sort(scores[truth == label])) for label in (0, 1)],
        "missCosts": list(miss_costs),
        "states": states,
    }


def separations() -> Data:
    """Two bell curves of scores, pulled apart by a quarter of their standard deviation a step.

    Scores count in hundredths. `density` and `above` hold a bell's height and the share of it that
    reaches a score, from `reach` below its centre to `reach` above.
    """
    bell, reach = NormalDist(0, 8), 70
    offsets = range(-reach, reach + 1)
    states = []
    for shift in range(-6, 21):
        distance = 2 * shift / bell.stdev
        states.append({
            "centres": [50 - shift, 50 + shift],
            "text": num(distance, 2),
            "auc": num(separated_auc(distance)),
        })  # fmt: skip
    return {
        "reach": reach,
        "density": _places([bell.pdf(offset) / bell.pdf(0) for offset in offsets]),
        "above": _places([1 - bell.cdf(offset) for offset in offsets], 6),
        "states": states,
    }


def separated_auc(distance: float) -> float:
    """The AUC of two normal distributions that lie `distance` standard deviations apart."""
    return NormalDist().cdf(distance / sqrt(2))


def prevalences(counts: Counts) -> Data:
    """The test with which "10.000 Menschen" starts."""
    return {
        "prevalence": (counts.tp + counts.fn) / counts.total,
        "recall": counts.recall,
        "specificity": 1 - counts.false_positive_rate,
    }


def _error(value: float) -> str:
    """Only a curve through all points has the error "0,00"."""
    return "<\N{NO-BREAK SPACE}0,01" if 1e-12 < value < 0.005 else num(value, 2)


def fits(samples: int = 8) -> Data:
    """Each degree's polynomial for several surveys, the first of which is the page's own."""
    answers = happiness.surveys(samples)
    wealth, answer = happiness.new_person()
    names = {degree: f" ({name})" for name, degree in happiness.MODELS.items()}
    degrees = []
    for degree in range(1, len(happiness.WEALTH)):
        curves = happiness.fit_predict(answers, degree)
        fitted = happiness.fit_predict(answers, degree, happiness.WEALTH)
        training = np.mean((fitted - answers) ** 2, axis=1)
        test = happiness.expected_error(curves)
        guesses = happiness.fit_predict(answers, degree, wealth)
        each = [
            {
                "curve": _places(curve, 2),
                "values": _places(values),
                "texts": [*map(_error, values[:2]), num(values[2], 2)],
            }
            for curve, *values in zip(curves, training, test, guesses, strict=True)
        ]
        degrees.append({"degree": degree, "text": f"{degree}{names.get(degree, '')}", "fits": each})
    return {
        "grid": _places(happiness.GRID),
        "truth": _places(happiness.true_happiness(happiness.GRID), 2),
        "wealth": _places(happiness.WEALTH),
        "answers": _places(answers, 2),
        "person": {"point": _point(wealth, answer), "text": num(answer, 2)},
        "degrees": degrees,
    }


def _level(label: str, value: float) -> list[Any]:
    """A row of a waterfall that marks a value: label, text and position."""
    return [label, num(value), _places(value, 3)]


def _steps(base: float, contributions: Mapping[str, float]) -> list[list[Any]]:
    """The rows of a waterfall that move the value: label, text and where each ends."""
    ends = base + np.cumsum([value for _, value in contributions.items()])
    return [
        [label, num(value, sign=True), _places(end, 3)]
        for (label, value), end in zip(contributions.items(), ends, strict=True)
    ]


def orders(games: Mapping[str, Game[str]], players: Sequence[str]) -> Data:
    """The named games' values. Bit j of a value's position says whether player j takes part."""
    members = [
        frozenset(player for j, player in enumerate(players) if position >> j & 1)
        for position in range(2 ** len(players))
    ]
    cases = [
        {"name": name, "values": [float(game(coalition)) for coalition in members]}
        for name, game in games.items()
    ]
    return {"players": list(players), "cases": cases}


def cases(study: Study, explanation: "shap.Explanation", start: int, top: int = 5) -> Data:
    """Each test case's verdict, reasons and waterfall, in the order of the scores."""
    base, classes = float(explanation.base_values[0]), study.dataset.classes
    predicted, ranking = decide(study.scores), np.argsort(study.scores, kind="stable").tolist()
    states = []
    for case in ranking:
        values = study.X_test.iloc[case]
        contributions = pd.Series(explanation.values[case], values.index)
        steps = largest(contributions, values, top)
        support = steps.iloc[:top] if predicted[case] else -steps.iloc[:top]
        reasons = listing(support[support > 0].nlargest(2).index)  # among those that are drawn
        why = f"vor allem wegen {reasons}" if reasons else "trotz seiner stärksten Beiträge"
        states.append({
            "case": case,
            "truth": int(study.y_test[case]),
            "predicted": int(predicted[case]),
            "sentence": f"Testfall {case} ist laut Modell {classes[predicted[case]]}, {why}.",
            "steps": _steps(base, steps),
            "score": _level("Score", study.scores[case]),
        })  # fmt: skip
    return {"base": _level("Basiswert", base), "start": ranking.index(start), "states": states}
