import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from evalxai.importance import Importance
from evalxai.report import printout
from projects import ROOT

PRINTED = (ROOT / "book" / "praxis-printed.txt").read_bytes()


@pytest.mark.parametrize("disabled", ["", "X86_V3 X86_V4 AVX512_ICL AVX512_SPR"])
def test_the_command_prints_the_printed_bytes_on_any_cpu(disabled):
    env = os.environ | {"NPY_DISABLE_CPU_FEATURES": disabled, "PYTHONPATH": str(ROOT / "src")}
    result = subprocess.run(
        [sys.executable, "-m", "evalxai", "praxis"], env=env, capture_output=True
    )
    assert (result.stdout, result.stderr, result.returncode) == (PRINTED, b"", 0)


def test_the_page_shows_the_printed_text(html):
    page = BeautifulSoup((html / "book" / "praxis.html").read_text("utf-8"), "html.parser")
    assert PRINTED.decode() in [block.text for block in page.select(".cell_output pre")]


@pytest.mark.parametrize(
    ("positives", "ending"),
    [(50, "50.0 %"), (70, "(leichtes Ungleichgewicht)"), (5, "(starkes Ungleichgewicht)")],
)
def test_remarks_need_the_numbers_to_bear_them_out(study, positives, ending):
    y = (np.arange(100) < positives).astype(int)
    data = replace(study.dataset, X=study.dataset.X[:100], y=y)
    even_folds = pd.DataFrame(0.9, range(5), ["accuracy", "auc"])
    nothing_matters = Importance(pd.DataFrame(0.0, data.X.columns, [0, 1]), note="")
    text = printout(replace(study, dataset=data), even_folds, nothing_matters)
    assert text.splitlines()[3].endswith(ending)
    assert "->" not in text
