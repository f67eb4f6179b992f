"""The book's version, which citations and the PDF name."""

import importlib.metadata
import tomllib
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

DISTRIBUTION = "evalxai-kapitel"


def set_version(app: Sphinx, config: Config) -> None:
    """In a checkout, the installed package may still carry the version before the last pull."""
    if (project := Path(app.srcdir, "pyproject.toml")).exists():
        config.version = tomllib.loads(project.read_text("utf-8"))["project"]["version"]
    else:
        config.version = importlib.metadata.version(DISTRIBUTION)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", set_version)
