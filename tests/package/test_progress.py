import io
import sys

import pytest

from evalxai import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.mark.parametrize(
    ("stream", "shown"), [(Terminal, True), (Notebook, True), (io.StringIO, False)]
)
def test_progress_shows_only_where_somebody_watches(stream, shown, monkeypatch):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(progress, "DELAY", 0)
    assert list(progress.progress(range(3), "Training")) == [0, 1, 2]
    assert ("Training:   0 %" in sys.stderr.getvalue()) == shown
