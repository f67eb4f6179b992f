"""The Praxis study as a student copies it from the page, against the printed chapter's numbers.

The build skips its last step, which takes ten seconds. Here all of it runs.
"""

import re
import subprocess
import sys

import pytest

from projects import ROOT, article

PRINTED = (ROOT / "book" / "praxis-printed.txt").read_text("utf-8")
IMPORTANCE = re.compile(r"^ *([a-z ]+?) +perm=(\S+).* gini=(\S+)$", re.MULTILINE)


@pytest.fixture(scope="module")
def code(book):
    section = article(book, "praxis").find(id="sec-praxis-studie").find_parent("section")
    return "\n".join(block.text for block in section.select(".cell_input pre"))


@pytest.fixture(scope="module")
def output(code, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "studie.py").write_text(code, "utf-8")
    command = [sys.executable, "-I", "studie.py"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def numbers(pattern, text):
    """The numbers in the first match of the pattern."""
    found = re.search(pattern, text, re.DOTALL)[0]
    return [float(number) for number in re.findall(r"\d+\.?\d*", found)]


def test_it_needs_only_scikit_learn(code):
    assert set(re.findall(r"^(?:from|import) (\w+)", code, re.MULTILINE)) == {"sklearn"}


def test_it_counts_and_measures_as_printed(output):
    tp, fp, fn, tn = numbers(r"TP=.*?TN=\d+", PRINTED)
    assert numbers(r"\[\[.*?\]\]", output) == [tn, fp, fn, tp]
    for ours, printed in {" 0 ": " gutartig  ", " 1 ": " bösartig  "}.items():
        row = r"(?<={})[ \d.]+"
        assert numbers(row.format(f"   {ours}"), output) == numbers(row.format(printed), PRINTED)
    assert numbers(r"AUC: \S+", output) == pytest.approx(numbers(r"AUC = \S+", PRINTED), abs=5e-4)
    assert numbers(r"Youden: \S+", output) == pytest.approx(numbers(r" t=\S+", PRINTED), abs=5e-3)


def test_it_cross_validates_as_printed(output):
    printed = numbers(r"je Fold:[^\n]*", PRINTED) + numbers(r"ROC-AUC: +\S+", PRINTED)
    assert numbers(r"\[0\.[^\n]*", output) == pytest.approx(printed, abs=5e-4)


def test_it_ranks_the_features_as_printed(output):
    ours, printed = IMPORTANCE.findall(output), IMPORTANCE.findall(PRINTED)
    assert len(printed) == 8
    assert [float(row[1]) for row in ours] == [float(row[1]) for row in printed]
    assert set(ours[:4]) == set(printed[:4])  # the order of ties depends on the processor
