"""Choose the rows to explain and compare with, and say in German what was chosen."""

import numpy as np
import pandas as pd

from evalxai.formatting import num

MAX_BACKGROUND = 1000  # rows


def sample(rows: int, most: int | None, seed: int) -> tuple[np.ndarray, str]:
    """The positions of at most `most` of the rows, and words for that choice."""
    if most is None or rows <= most:
        return np.arange(rows), "ein Fall" if rows == 1 else f"alle {num(rows, 0)} Fälle"
    drawn = np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))
    return (
        drawn,
        f"eine Zufallsauswahl von {num(most, 0)} der {num(rows, 0)} Fälle (Startwert {seed})",
    )


def own_background(cases: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, str]:
    if len(cases.drop_duplicates()) == 1:
        raise ValueError(
            "Für dieses Modell braucht ein einzelner Fall Hintergrunddaten, sonst würde er nur mit "
            "sich selbst verglichen. Schreiben Sie explain(…, background=study.X_train)."
        )
    drawn, which = sample(len(cases), MAX_BACKGROUND, seed)
    return cases.iloc[drawn], f"{which}, die erklärt werden"
