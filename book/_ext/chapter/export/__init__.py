"""The chapter in other formats."""

from sphinx.application import Sphinx

FEATURES = ["extras", "notebooks", "slides", "pdf"]


def setup(app: Sphinx) -> None:
    for feature in FEATURES:
        app.setup_extension(f"{__name__}.{feature}")
