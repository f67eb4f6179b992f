import io
import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from evalxai import __main__ as command
from projects import ROOT, small_project

PRINTED = (ROOT / "book" / "praxis-printed.txt").read_bytes()


def evalxai(*arguments, options=(), source=ROOT, stdout=subprocess.PIPE, **variables):
    return subprocess.run(
        [sys.executable, *options, "-m", "evalxai", *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(source / "src")} | variables,
        stdout=stdout,
        stderr=subprocess.PIPE,
    )


def test_a_pipe_gets_the_printed_bytes_whatever_the_code_page():
    result = evalxai("praxis", PYTHONIOENCODING="cp1252")
    assert (result.returncode, result.stdout, result.stderr) == (0, PRINTED, b"")


@pytest.mark.parametrize("code_page", ["cp1252", "cp850", "ascii"])
def test_a_console_gets_its_own_code_page(code_page, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), code_page, newline="\n")
    console.isatty = lambda: True
    monkeypatch.setattr("evalxai.report.praxis", lambda: PRINTED.decode().removesuffix("\n"))
    monkeypatch.setattr(sys, "argv", ["evalxai", "praxis"])
    monkeypatch.setattr(sys, "stdout", console)
    command.main()
    assert console.buffer.getvalue() == PRINTED.decode().encode(code_page, "replace")


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    result = evalxai("--help", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("option", "expected"),
    [("--help", "zeigt diese Hilfe"), ("--version", version("evalxai-kapitel"))],
)
def test_help_and_version_import_nothing_heavy(option, expected):
    result = evalxai(option, options=["-X", "importtime"])
    assert result.returncode == 0 and expected in result.stdout.decode()
    assert b"evalxai" in result.stderr
    assert b"sklearn" not in result.stderr and b"numpy" not in result.stderr


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [([], "fehlt ein Befehl"), (["book"], "fehlt der Ordner"), (["praxis", "x"], "Unbekannter")],
)
def test_a_wrong_call_is_answered_in_german(arguments, expected):
    result = evalxai(*arguments)
    assert (result.returncode, result.stdout) == (2, b"") and expected.encode() in result.stderr


@pytest.mark.parametrize("name", ["", ".notiz", ".notiz/darunter"])
def test_book_overwrites_nothing(name, tmp_path):
    (tmp_path / ".notiz").write_text("meins")
    result = evalxai("book", tmp_path / name)
    assert (
        result.returncode == 1 and b"Ordner" in result.stderr and b"Traceback" not in result.stderr
    )
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(".notiz", "meins")]


@pytest.mark.parametrize(("expression", "status"), [("6 * 7", 0), ("1 / 0", 1)])
def test_book_builds_a_checkout_without_jupyter_book_on_the_path(expression, status, tmp_path):
    page = f"# Start\n\nAntwort: {{eval}}`{expression}`\n"
    shown = "\n```{literalinclude} ../src/evalxai/__init__.py\n```\n"
    source = small_project(tmp_path / "checkout", index=page + shown)
    folder = tmp_path / "Mein Büchlein"
    result = evalxai("book", folder, source=source, PATH="")
    assert result.returncode == status, result.stderr
    assert (b"ist fertig" in result.stdout) == (status == 0)
    if status == 0:
        html = (folder / "_build" / "html" / "book" / "index.html").read_text("utf-8")
        assert "Antwort: 42" in html and "20260627" in html
