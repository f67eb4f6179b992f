"""What a notebook keeps of a page's code."""

from contextlib import redirect_stdout
from io import StringIO

import pytest

from chapter.export.cells import for_students
from chapter.export.needs import needed_code


@pytest.mark.parametrize(
    ("source", "when_open", "when_hidden"),
    [
        ("a = 1\nassert a == 1", "a = 1\nassert a == 1", "a = 1"),
        ("a = 1  # eins\n# Beleg\nassert a, (\n  'ist eins'\n)\na", "a = 1  # eins\na", None),
        ("ä = 'ö'; assert ä, 'ist so'; ä", "ä = 'ö'; pass; ä", None),
        ("for a in b:\n    if a:\n        assert a, 'ist so'\nc", "c", None),
        ("for a in b:\n    c = a\n    assert c, 'ist so'", "for a in b:\n    c = a", None),
        ("with a:\n    assert b, 'so'\n    assert c, 'so'", "with a:\n    pass", None),
        ("if a:\n    assert b, 'so'\nelse:\n    c", "if a:\n    pass\nelse:\n    c", None),
        (
            "def f(a):\n    assert a, 'nötig'",
            "def f(a):\n    assert a, 'nötig'",
            "def f(a):\n    pass",
        ),
        ("np.testing.assert_equal(a, 1)", "np.testing.assert_equal(a, 1)", ""),
        ("%time a = 1\nassert a, 'ist eins'", "%time a = 1", None),
        ("%%bash\necho assert (", "%%bash\necho assert (", None),
        ("text = '''\nassert a, 'b'\n'''", "text = '''\nassert a, 'b'\n'''", None),
        ("from myst_nb import glue\nglue('a', b + 1)\nglue('c', d, False)", "display(b + 1)", None),
    ],
)
def test_claims_and_glue_are_cut_out(source, when_open, when_hidden):
    assert for_students(source, is_open=True) == when_open
    assert for_students(source, is_open=False) == (
        when_open if when_hidden is None else when_hidden
    )


def printed(cells, shown):
    namespace, text = {}, StringIO()
    for index, source in sorted(cells.items()):
        with redirect_stdout(text if index in shown else StringIO()):
            exec(source, namespace)
    return text.getvalue()


# Cells that the page removes and shows take turns. Each line with "idle" in it is not needed.
PAGES = {
    "chain": ["import math\na = 2\nidle = a\nb = math.sqrt(a)", "print(b)"],
    "bound again": ["a = 'idle'", "a = 2\nprint(a)"],
    "added to": ["", "a = 1", "a += 1\nidle = a", "print(a)"],
    "method": ["", "a = [2, 1]", "a.reverse()\na.append(3)\nidle = a.count(1)", "print(a)"],
    "item": ["", "a = {}", "for n in (1, 2):\n    a[n] = n", "print(a)"],
    "alias": ["", "a = []", "b = a\nb.append(1)", "print(a)"],
    "late name": ["", "def f():\n    return g()", "def g():\n    return a\na = 3", "print(f())"],
    "own function": ["def fill(b):\n    b.append(1)\na = []\nfill(a)\nidle = 1", "print(a)"],
    "global": ["def f():\n    global a\n    a = 1\nf()\nidle = 1", "print(a)"],
    "branch": ["a = 1\nif not a:\n    a = 2", "print(a)"],
    "shown branch": ["a = 1", "if False:\n    a = 2\nprint(a)"],
    "local names": [
        "n = x = 'idle'\nfor m in 'idle': pass",
        "def f(x):\n    return x\nfor m in [n for n in (1, 2)]:\n    print(f(m))",
    ],
    "default": ["x = 1", "def f(x=x):\n    return x\nprint(f())"],
    "decorator": [
        "import functools\n@functools.cache\ndef f():\n    return 1",
        "print(f.cache_info())",
    ],
    "generator": ["", "import random\nr = random.Random(1)", "a = r.random()", "print(r.random())"],
    "seed": ["import random\nrandom.seed(1)\nidle = 2", "import random\nprint(random.random())"],
    "file": ["with open('a.txt', 'w') as f:\n    f.write('x')", "print(open('a.txt').read())"],
    "star": ["from math import *", "print(pi)"],
    "fit": [
        "",
        "from sklearn.dummy import DummyRegressor\nm = DummyRegressor()",
        "a = m.fit([[0]], [4]).predict([[0]])\nidle = DummyRegressor().fit([[0]], [5])",
        "print(m.predict([[1]]))",
    ],
    "only looked at": ["", "a = [1]", "print(a, 'idle')\na.count('idle')", "print(a)"],
    "after the last": ["", "print(1)", "import random as idle\nidle.seed(1)"],
}


@pytest.mark.parametrize("name", PAGES)
def test_shown_cells_print_the_same_with_only_the_code_that_they_need(name, tmp_path, monkeypatch):
    cells = dict(enumerate(PAGES[name]))
    shown = {index: source for index, source in cells.items() if index % 2}
    needed = needed_code(cells, shown)
    assert "idle" not in "".join(needed.values())
    monkeypatch.chdir(tmp_path)
    assert printed(needed | shown, shown) == printed(cells, shown) != ""
