import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from evalxai.study import run_study
from evalxai.tumours import load_tumours
from projects import built, copy_book

pytest_plugins = ["browser"]


def pytest_addoption(parser):
    parser.addoption("--book", type=Path, help="test the book already built in this folder")


@pytest.fixture(scope="session")
def study():
    return run_study(load_tumours())


@pytest.fixture(scope="session")
def book(request, tmp_path_factory, worker_id):
    """A copy of the project, built once for all tests. Its path has spaces and umlauts."""
    if given := request.config.getoption("--book"):
        return given.resolve()
    shared = tmp_path_factory.getbasetemp()
    folder = (shared if worker_id == "master" else shared.parent) / "Mein Büchlein"
    with FileLock(folder.with_suffix(".lock")):  # the first worker builds it
        if not (folder / "_build/html").exists():
            shutil.rmtree(folder, ignore_errors=True)
            built(copy_book(folder))
    return folder


@pytest.fixture(scope="session")
def html(book):
    return book / "_build" / "html"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With EVALXAI_NO_SKIP set, a test that lacks its tools fails."""
    report = yield
    if report.skipped and os.environ.get("EVALXAI_NO_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped here: {report.longrepr}"
    return report
