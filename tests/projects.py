"""Build the book, or a small project with its settings, the way a user does."""

import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest
import yaml
from bs4 import BeautifulSoup

from chapter.export.pdf import missing_tools

ROOT = Path(__file__).parents[1]
JUPYTER_BOOK = shutil.which("jupyter-book", path=Path(sys.executable).parent)
NO_BYTECODE = shutil.ignore_patterns("__pycache__")


def build(folder, *options, env=None):
    """Run `jupyter-book build .`; the result's `stdout` includes stderr."""
    return subprocess.run(
        [JUPYTER_BOOK, "build", ".", *options],
        cwd=folder,
        env=(env or os.environ) | {"PYTHONIOENCODING": "utf-8"},  # a pipe on Windows has cp1252
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def built(folder, *options, env=None):
    """The folder, after a build that must succeed."""
    result = build(folder, *options, env=env)
    assert result.returncode == 0, result.stdout
    return folder


@contextmanager
def settings(folder):
    """The project's _config.yml, written back with its changes."""
    config = yaml.safe_load((folder / "_config.yml").read_text("utf-8"))
    yield config
    (folder / "_config.yml").write_text(yaml.safe_dump(config), "utf-8")


@contextmanager
def serve(folder):
    """The folder's address on a loopback web server."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def need_tex():
    if missing := missing_tools():
        pytest.skip(f"needs TeX (see docs/lecturers.md); missing: {', '.join(missing)}")


def copy_book(folder):
    for name in ("book", "src"):
        shutil.copytree(ROOT / name, folder / name, ignore=NO_BYTECODE)
    for name in ("_config.yml", "_toc.yml", "pyproject.toml", "requirements.txt"):
        shutil.copy(ROOT / name, folder)
    return folder


def small_project(folder, **pages):
    """The book's package, extension and settings with these pages; one must be `index`."""
    copy_book(folder)
    for page in (folder / "book").glob("*.md"):
        page.unlink()
    for name, text in pages.items():
        (folder / "book" / f"{name}.md").write_text(text, "utf-8")
    toc = {"format": "jb-book", "root": "book/index"}
    if chapters := [{"file": f"book/{name}"} for name in pages if name != "index"]:
        toc["parts"] = [{"caption": "Kapitel", "numbered": 1, "chapters": chapters}]
    (folder / "_toc.yml").write_text(yaml.safe_dump(toc), "utf-8")
    with settings(folder) as config:
        config["sphinx"]["config"]["chapter_preload"] = []  # small pages need no scikit-learn
    return folder


def cell(code, metadata="", tags=""):
    return f"```{{code-cell}}\n---\ntags: [{tags}]\n{metadata}\n---\n{code}\n```\n"


def figure(code="chart", name="abb-a", caption="Ein Bild.", alt="Leere Achsen."):
    return cell(
        f"from evalxai.plots.chart import Chart\nwith Chart(None) as chart: pass\n{code}",
        f"mystnb: {{figure: {{name: '{name}', caption: '{caption}'}}, image: {{alt: '{alt}'}}}}",
    )


def article(folder, page):
    html = (folder / "_build" / "html" / "book" / f"{page}.html").read_text("utf-8")
    return BeautifulSoup(html, "html.parser").article


def replace(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


def site(folder):
    html = folder / "_build" / "html"
    files = (file for file in html.rglob("*") if file.is_file())
    return {file.relative_to(html).as_posix(): file.read_bytes() for file in files}


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("waited for a minute")


def has_ended(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
