"""Time the page "Eigene Daten" section by section on ever larger tables, beside version 1.0.0.

Usage: python benchmarks/own_data.py [ROWS ...] [--columns N] [--model CODE] [--alone] [--cpu]
"""

import argparse
import io
import re
import resource
import subprocess
import sys
import tarfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import sklearn
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from myst_nb.core.read import read_myst_markdown_notebook
from sklearn.datasets import make_classification

ROOT = Path(__file__).parents[1]
RELEASE = "e0bfb6b"  # 1.0.0
CHECKS = "Dataset.from_frame"
RSS_BYTES = 1 if sys.platform == "darwin" else 1024


def simulated(rows: int, columns: int) -> pd.DataFrame:
    """Noisy, so that trees keep growing; with correlated columns, one of text, and gaps."""
    X, y = make_classification(
        rows, columns, n_informative=8, n_redundant=8, weights=[0.8], flip_y=0.1, random_state=0
    )
    table = pd.DataFrame(X).add_prefix("Merkmal ")
    table["Merkmal 0"] = pd.qcut(X[:, 0], 4, labels=list("ABCD")).astype(str)
    table.loc[::10, "Merkmal 1"] = np.nan
    return table.assign(Ziel=np.where(y, "ja", "nein"))


def run_page(root: Path, rows: int, options: argparse.Namespace) -> pd.DataFrame:
    """Seconds per section, figures included, and the peak memory up to its end."""
    sys.path.insert(0, str(root / "src"))
    clock = time.process_time if options.cpu else time.perf_counter
    names = {"mine": simulated(rows, options.columns), "sklearn": sklearn}
    shell = InteractiveShell.instance(user_ns=names)
    settings = f"\ntable, target, positive, model = mine, 'Ziel', 'ja', {options.model}"
    page = (root / "book" / "eigene-daten.md").read_text("utf-8")
    section, seconds, peaks = "", defaultdict[str, float](float), {}
    for cell in read_myst_markdown_notebook(page).cells:
        if cell.cell_type == "markdown":
            section = [section, *re.findall("^## (.*)", cell.source, re.M)][-1]
            continue
        source = cell.source + settings * cell.source.startswith("table = ")
        # The checks are timed apart from the rest of their cell.
        for part in re.split(r"\n(?=study = )", source):
            step = CHECKS if CHECKS in part else section
            start = clock()
            with capture_output():
                result = shell.run_cell(part)
            result.raise_error()
            seconds[step] += clock() - start
            peaks[step] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * RSS_BYTES // 10**6
    table = pd.DataFrame({"seconds": seconds, "peak MB": peaks})
    table.loc["all"] = table["seconds"].sum(), table["peak MB"].max()
    return table


def compare(roots: dict[str, Path], rows: int, options: argparse.Namespace) -> None:
    results = {}
    for version, root in roots.items():
        with ProcessPoolExecutor(1) as fresh:
            results[version] = fresh.submit(run_page, root, rows, options).result()
    print(f"\nEigene Daten, {rows} rows, {options.columns} columns")
    print(pd.concat(results, axis=1).round(2).to_string())
    today = results["today"]["seconds"]
    print(f"all checks: {today[CHECKS] / today['all']:.1%} of the analysis (target: under 10%)")
    if "1.0.0" in results:
        ratio = today["all"] / results["1.0.0"].loc["all", "seconds"]
        print(f"today / 1.0.0: {ratio:.2f} (target for 56900 rows: at most 0.6)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[569, 5_690, 56_900])
    parser.add_argument("--columns", type=int, default=30)
    parser.add_argument("--model", default="None", help="an expression; `sklearn` is imported")
    parser.add_argument("--alone", action="store_true", help="without 1.0.0, which needs git")
    parser.add_argument("--cpu", action="store_true", help="processor time instead of wall time")
    options = parser.parse_args()
    with TemporaryDirectory() as released:
        roots = {"today": ROOT}
        if not options.alone:
            archive = subprocess.check_output(["git", "archive", RELEASE, "src", "book"], cwd=ROOT)
            with tarfile.open(fileobj=io.BytesIO(archive)) as files:
                files.extractall(released, filter="data")
            roots["1.0.0"] = Path(released)
        for rows in options.rows:
            compare(roots, rows, options)


if __name__ == "__main__":
    main()
