from math import nan

import numpy as np
import pytest
from markdown_it import MarkdownIt

from evalxai.formatting import (
    Table,
    cutoff,
    listing,
    num,
    pct,
    probability,
    significant,
    span,
    word,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (num(1234.5, 2), "1.234,50"),
        (num(-0.003, sign=True), "−0,003"),
        (num(0.004, sign=True), "+0,004"),
        (num(-0.0001), "0,000"),
        (num(0.0001, sign=True), "0,000"),
        (significant(0.00012345), "0,000123"),
        (significant(1696.4), "1.696"),
        (significant(0), "0"),
        (pct(0.3726), "37,3\xa0%"),
        (span((0.85, 0.976)), "0,85 bis 0,98"),
        (span((0.85, 0.976), pct, 0), "85\xa0% bis 98\xa0%"),
        (word(12), "zwölf"),
        (word(np.int64(1300)), "1.300"),
        (word(1, "einen"), "einen"),
        (cutoff(83 / 300, [82 / 300, 83 / 300]), "0,276"),
        (cutoff(1 / 11, [0.09]), "0,0909"),
        (cutoff(0.5, [0.49, 0.5]), "0,50"),
        (cutoff(np.inf, [1]), "∞"),
        (listing("a"), "a"),
        (listing("abc"), "a, b und c"),
    ],
)
def test_german_text(text, expected):
    assert text == expected


def test_undefined_is_never_a_number():
    assert {num(nan), pct(nan), significant(nan), span((nan, nan))} == {"nicht definiert"}


def test_table_cells_stay_text():
    markdown = Table(["a|b"], [["<b>*x*</b> [y](z) `$1$`"]])._repr_markdown_()
    html = MarkdownIt().enable("table").render(markdown)
    assert ">a|b</th>" in html
    assert ">&lt;b&gt;*x*&lt;/b&gt; [y](z) `$1$`</td>" in html


def test_a_probability_is_never_rounded_to_certainty():
    shown = [probability(p) for p in (0, 8.2e-5, 0.29, 0.99978, 1)]
    assert shown == ["0,000", "0,000082", "0,290", "0,99978", "1,000"]


def test_a_printed_threshold_decides_like_the_exact_one():
    scores = np.random.default_rng(0).random(200) ** 40
    scores = np.r_[scores, np.nextafter(scores, 1), 0, 1]
    for threshold in scores:
        typed = float(cutoff(threshold, scores).replace(",", "."))
        assert np.array_equal(scores >= typed, scores >= threshold)
