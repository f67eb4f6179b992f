import doctest

from projects import ROOT


def test_the_examples_of_the_reference_hold():
    result = doctest.testfile(
        str(ROOT / "docs" / "reference.md"),
        module_relative=False,
        encoding="utf-8",
        optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE,
    )
    assert result.attempted > 0 and result.failed == 0
