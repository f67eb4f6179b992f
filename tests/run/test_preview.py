"""The preview follows each save in a real browser, shows every mistake, and survives it."""

import os
import re
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from projects import cell, figure, has_ended, replace, small_project, wait_until

COMMAND = [sys.executable, "-m", "evalxai", "preview", "--port"]
COUNTED = cell("open('runs', 'a').write('x'); wert = open('wert.csv').read()")


@pytest.fixture
def preview(tmp_path):
    folder = small_project(
        tmp_path / "Mein Entwurf",
        index="# Start\n\nSiehe {numref}`abb-a`.",
        seite=f"# Seite\n\nAlter Satz.\n{COUNTED}Wert {{eval}}`wert`\n\n{figure()}",
    )
    (folder / "book" / "wert.csv").write_text("eins")
    env = os.environ | {"PYTHONPATH": str(folder / "src")}
    with (
        open(tmp_path / "log", "w") as log,
        subprocess.Popen([*COMMAND, "0"], cwd=folder, env=env, stdout=log) as server,
    ):
        try:
            wait_until(lambda: "aktuell" in (tmp_path / "log").read_text("utf-8"))
            yield folder, re.search(r"http://\S+", (tmp_path / "log").read_text("utf-8"))[0]
            family = [child.pid for child in psutil.Process(server.pid).children(recursive=True)]
        finally:
            server.terminate()
    wait_until(lambda: all(map(has_ended, family)))
    assert not (folder / "_build" / "html").exists()


def test_a_writing_session(preview, browser):
    folder, address = preview
    source, tab = folder / "book" / "seite.md", browser.new_page()

    def shows(selector, text):
        expect(tab.locator(selector).first).to_contain_text(text, timeout=60_000)

    def is_sound():
        expect(tab.locator("#vorschau")).to_be_hidden(timeout=60_000)

    tab.goto(f"{address}book/seite.html")
    replace(source, "Alter Satz", "Neuer Satz")
    shows("article", "Neuer Satz")
    shows("h1", "3.4.1 Seite")
    shows("figcaption", "Abb. 3.4.1")
    assert (folder / "book" / "runs").read_text() == "x"

    (folder / "book" / "wert.csv").write_text("zwei")
    shows("article", "Wert zwei")

    good = source.read_text("utf-8")
    source.write_text(good + cell("assert wert == 'eins', 'Neuer Satz'") + cell("1 / 0"), "utf-8")
    shows(".draft-fault", "wert = 'zwei'")
    shows("article", "ZeroDivisionError")
    shows("article", "Wert zwei")

    source.write_text(good + cell("1", "a: ["), "utf-8")
    shows("article", "nicht lesbar")

    # The mistake shows on another page, and is not forgotten at the next save.
    source.write_text(good.replace("abb-a", "abb-b"), "utf-8")
    shows("article", "Wert zwei")
    replace(source, "Neuer Satz", "Dritter Satz")
    shows("article", "Dritter Satz")
    shows("#vorschau", "abb-a")
    source.write_text(good, "utf-8")
    shows("article", "Neuer Satz")
    is_sound()

    for name in ("_toc.yml", "book/_ext/chapter/numbering.py"):
        sound = (folder / name).read_bytes()
        (folder / name).write_text("root: [")
        shows("#vorschau", "Fehler im Entwurf")
        shows("article", "Neuer Satz")
        (folder / name).write_bytes(sound)
        is_sound()
    replace(folder / "_config.yml", "  - 4\n", "  - 5\n")
    shows("h1", "3.5.1")

    assert tab.request.get(address, headers={"host": "fremd.example"}).status == 400
    listening = psutil.net_connections("tcp")
    assert {c.laddr.ip for c in listening if c.laddr.port == urlsplit(address).port} == {
        "127.0.0.1"
    }
    tab.close()


def test_a_wrong_start_names_its_cause(tmp_path):
    def start(port):
        result = subprocess.run([*COMMAND, str(port)], cwd=tmp_path, capture_output=True)
        assert result.returncode == 1 and b"Traceback" not in result.stderr
        return result.stderr

    assert b"liegt das Buch nicht" in start(0) and b"kein Port" in start("acht")
    small_project(tmp_path, index="# Start")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert b"nicht frei" in start(taken.getsockname()[1])
