"""The build cannot lie: every fault fails it, names its place, and leaves the last site whole."""

import os
import re
import signal
import subprocess
import sys

import psutil
import pytest

from projects import (
    JUPYTER_BOOK,
    article,
    build,
    built,
    cell,
    figure,
    has_ended,
    settings,
    site,
    small_project,
    wait_until,
)

FAULTS = {
    "absturz": (cell("x = 1\n1 / 0"), r":9: Die Zelle bricht ab.*ZeroDivisionError"),
    "behauptung": (cell("assert 1 > 2"), ":8: Eine Aussage des Textes stimmt nicht"),
    "tippfehler": ("Text\n{eval}`recal`", ":4: .*NameError"),
    "kommazahl": ("{eval}`1 / 3`", ".*float statt Text"),
    "formel": ("$x = {eval}`recal`$", ".*NameError"),
    "warnung": (
        cell("import warnings; warnings.warn('wackelig')", tags="remove-cell"),
        ".*wackelig",
    ),
    "abbruch": (cell("import os; os._exit(3)"), ".*Python endete"),
    "anzeige": (
        cell("class A:\n    _repr_html_ = lambda self: 1 / 0\ndisplay(A())"),
        ".*nicht zeigen",
    ),
    "ausgabe": (cell("print('anders')", "expected_output: praxis-printed.txt"), ".*weicht"),
    "unlesbar": (cell("1", "a: ["), ": Die Seite ist nicht lesbar"),
}
FLAWS = {
    "verweis": ("{numref}`abb-fehlt`", ".*abb-fehlt"),
    "link": ("[hier](fehlt.md)", ".*fehlt"),
    "quelle": ("{cite:p}`niemand2000`", ".*niemand2000"),
    "bild": (figure("None", name="abb-b"), ".*ohne Bild"),
    "unterschrift": (figure(name="abb-c", caption=""), ".*Bildunterschrift fehlt"),
    "alternativtext": (figure(name="abb-d", alt=""), ".*Alternativtext fehlt"),
}


@pytest.mark.parametrize("faults", [FAULTS, FLAWS], ids=["cells", "markup"])
def test_faults_fail_every_build_and_name_their_page(tmp_path, faults):
    pages = {name: f"# Seite\n\n{text}" for name, (text, _) in faults.items()}
    small_project(tmp_path, index="# Start", **pages)
    for _ in range(2):
        result = build(tmp_path)
        assert result.returncode != 0
        # The cause stands after this page's name and before the next one's.
        reports = re.split(r"book[/\\](?=\w+\.md:)", result.stdout)
        for name, (_, cause) in faults.items():
            assert any(re.match(rf"{name}\.md{cause}", text, re.S) for text in reports), name
    if faults is FAULTS:
        assert "+anders" in result.stdout and "sphinx/application.py" not in result.stdout
        assert "-  AUC = 0.995" in result.stdout
        assert "evalxai praxis > book/praxis-printed.txt" in result.stdout


CLAIMS = """\
# Seite

```{code-cell}
:tags: [remove-cell]
misses, alarms = 3, [4, 5]
assert misses > len(alarms) + 2, "übersieht … Tumore und damit mehr"
for fold in alarms:
    assert fold < 4, "in jedem Fold"
assert alarms[7], "am Ende"
assert misses == 3, "stimmt"
```

Er verliert in jedem *Fold*.
Der Wald übersieht {eval}`misses` Tumore
und damit mehr.
"""


def test_one_build_lists_every_false_claim_even_when_python_optimises(tmp_path):
    small_project(tmp_path, index=CLAIMS, zwei="# Zwei\n" + cell("a = 0.25\nassert a > 1\n1 / 0"))
    for env in (os.environ | {"PYTHONOPTIMIZE": "1"}, None):
        result = build(tmp_path, env=env)
        assert result.returncode != 0 and "5 Fehler im Buch" in result.stdout
        for expected in (
            "book/index.md:6: Eine Aussage des Textes stimmt nicht: „übersieht … Tumore und damit "
            "mehr“\n    Der Satz steht in book/index.md:14\n    assert misses > len(alarms) + 2\n"
            "    misses = 3\n    len(alarms) + 2 = 4\n",
            "„in jedem Fold“\n    Der Satz steht in book/index.md:13\n    assert fold < 4\n"
            "    fold = 4\n",
            "alarms = [4, 5]\n    lässt sich nicht prüfen: IndexError",
            "book/zwei.md:8: Eine Aussage des Textes stimmt nicht.\n    assert a > 1\n    a = 0.25",
        ):
            assert expected in result.stdout


def hanging(name):
    """Starts a process of its own, notes both ids, and waits."""
    return f"# {name}\n" + cell(
        "import os, pathlib, subprocess, sys\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
        f"pathlib.Path('.{name}').write_text(f'{{os.getpid()}} {{child.pid}}')\n"
        f"os.rename('.{name}', '{name}.pids')\nchild.wait()"
    )


def started(folder):
    return [pid for file in folder.glob("book/*.pids") for pid in file.read_text().split()]


def test_a_cell_that_hangs_ends_at_the_timeout(tmp_path):
    with settings(small_project(tmp_path, index=hanging("a"))) as config:
        config["execute"]["timeout"] = 2
    result = build(tmp_path)
    assert result.returncode != 0 and "länger als 2 Sekunden" in result.stdout
    assert len(started(tmp_path)) == 2
    wait_until(lambda: all(map(has_ended, started(tmp_path))))


@pytest.mark.skipif(sys.platform != "linux", reason="sends signals to a build that forks")
def test_a_failed_or_stopped_build_leaves_the_site_whole_and_nothing_running(tmp_path):
    names = list("abcdef")
    folder = built(small_project(tmp_path, index="# Start", **{n: f"# {n}" for n in names}))
    good = site(folder)
    (folder / "book" / "a.md").write_text("# Neu\n\n{numref}`abb-fehlt`")
    assert build(folder).returncode != 0 and site(folder) == good

    for name in names:
        (folder / "book" / f"{name}.md").write_text(hanging(name))
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        with subprocess.Popen([JUPYTER_BOOK, "build", "-q", "."], cwd=folder) as process:
            wait_until(lambda: started(folder))
            family = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
            assert site(folder) == good
            process.send_signal(number)
        wait_until(lambda: all(map(has_ended, family + started(folder))))  # noqa: B023
        assert process.returncode != 0 and site(folder) == good
        assert len(started(folder)) < 2 * len(names)
        for file in folder.glob("book/*.pids"):
            file.unlink()

    for name in names:
        (folder / "book" / f"{name}.md").write_text(f"# {name}")
    assert site(built(folder)) == good


def test_a_linked_output_folder_is_not_emptied(tmp_path):
    folder = small_project(tmp_path / "buch", index="# Start")
    (tmp_path / "www").mkdir()
    (tmp_path / "www" / "meins.txt").write_text("bleibt")
    (folder / "_build").mkdir()
    (folder / "_build" / "html").symlink_to(tmp_path / "www")
    result = build(folder)
    assert result.returncode != 0 and "Verknüpfung" in result.stdout
    assert [file.name for file in (tmp_path / "www").iterdir()] == ["meins.txt"]


def test_numbers_count_on_through_the_chapter_and_values_fit_their_place(tmp_path):
    page = (
        "# Seite\n\n"
        + figure(name="abb-NAME", alt="Wert {eval}`6 * 7`")
        + cell("from evalxai.formatting import Table, pct")
        + ":::{table} Zahlen\n\n{eval}`Table('ab', ['12'])`\n:::\n\n"
        + "$$x = {eval}`pct(0.125)`$$ (eq-NAME)\n\n{numref}`abb-eins`, {eq}`eq-eins`"
    )
    pages = {name: page.replace("NAME", name) for name in ("eins", "zwei")}
    second = article(built(built(small_project(tmp_path, index="# Start", **pages))), "zwei")
    for text in ("3.4.2 Seite", "Abb. 3.4.2", "Tab. 3.4.2", "(3.4.2)", "Abb. 3.4.1, (3.4.1)"):
        assert text in second.text
    assert r"x = 12{,}5\,\%" in second.text
    assert second.img["alt"] == "Wert 42"
