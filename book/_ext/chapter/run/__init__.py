"""Running the pages, and keeping the site current."""

from sphinx.application import Sphinx

FEATURES = ["fresh", "execution"]


def setup(app: Sphinx) -> None:
    for feature in FEATURES:
        app.setup_extension(f"{__name__}.{feature}")
