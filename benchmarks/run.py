"""Time the project against plain scikit-learn, in turn, and print medians, ratios and memory.

Usage: python benchmarks/run.py [praxis] [permutation] [--rounds N]
"""

import argparse
import platform
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from sklearn import inspection
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from timing import ROOT, measure

from evalxai import SEED
from evalxai.importance import permutation_importance
from evalxai.study import run_study
from evalxai.tumours import load_tumours

PLAIN = ROOT / "benchmarks" / "plain_praxis.py"
PRINTED = (ROOT / "book" / "praxis-printed.txt").read_bytes()


def praxis(rounds: int, folder: Path) -> None:
    two_jobs = folder / "two_jobs.py"
    source = PLAIN.read_text("utf-8").replace("cv=folds,", "cv=folds, n_jobs=2,")
    two_jobs.write_text(source.replace("n_repeats=30,", "n_repeats=30, n_jobs=2,"), "utf-8")
    python = partial(measure, sys.executable)
    work = {
        "plain script": partial(python, PLAIN),
        "plain script, n_jobs=2": partial(python, two_jobs),
        "evalxai praxis": partial(python, "-m", "evalxai", "praxis", expected=PRINTED),
    }
    peaks = [run(watch=True) for run in work.values()]
    times = np.median([[run(watch=False) for run in work.values()] for _ in range(rounds)], axis=0)
    print(f"\n{'Praxis':<26}{'seconds':>8}{'speed-up':>10}{'peak MB':>9}")
    for name, seconds, peak in zip(work, times, peaks, strict=True):
        print(f"{name:<26}{seconds:8.2f}{times[0] / seconds:10.1f}{peak / 1e6:9.0f}")


def permutation(rounds: int) -> None:
    cases = {
        "printed study": (None, 1),
        "forest, 10 × rows": (None, 10),
        "logistic regression": (make_pipeline(StandardScaler(), LogisticRegression()), 1),
        "gradient boosting": (GradientBoostingClassifier(random_state=SEED), 1),
        "nearest neighbours": (make_pipeline(StandardScaler(), KNeighborsClassifier()), 1),
    }
    print(f"\n{'Permutation importance':<26}{'sklearn':>8}{'ours':>9}{'speed-up':>10}")
    for name, (model, factor) in cases.items():
        study = run_study(load_tumours(), model=model)
        rows = np.tile(np.arange(len(study.y_test)), factor)
        X, y = study.X_test.iloc[rows], study.y_test[rows]
        if factor > 1:  # new rows, not copies
            X = X * np.random.default_rng(SEED).normal(1, 0.02, X.shape)
        theirs, ours = [], []
        for _ in range(rounds):
            start = time.perf_counter()
            plain = inspection.permutation_importance(
                study.model, X, y, n_repeats=30, random_state=SEED
            )
            middle = time.perf_counter()
            stacked = permutation_importance(study.model.predict, X, y)
            ours.append(time.perf_counter() - middle)
            theirs.append(middle - start)
            np.testing.assert_array_equal(stacked.drops, plain.importances)
        slow, fast = median(theirs), median(ours)
        print(f"{name:<26}{slow:8.2f}{fast:9.2f}{slow / fast:10.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["praxis", "permutation"])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {psutil.cpu_count()} cores")
    if "praxis" in options.parts:
        with TemporaryDirectory() as folder:
            praxis(options.rounds, Path(folder))
    if "permutation" in options.parts:
        permutation(options.rounds)


if __name__ == "__main__":
    main()
