"""Running the pages, and keeping the site current. Kernels import this, so it loads nothing."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx

FEATURES = ["site", "sources", "execution"]


def setup(app: "Sphinx") -> None:
    for feature in FEATURES:
        app.setup_extension(f"{__name__}.{feature}")
