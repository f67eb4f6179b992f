"""The pages as they are read in a browser."""

from sphinx.application import Sphinx

FEATURES = [
    "interface",
    "markup",
    "search",
    "previews",
    "glossary",
    "reading_time",
    "bibliography",
    "explorables",
    "quiz",
]


def setup(app: Sphinx) -> None:
    for feature in FEATURES:
        app.setup_extension(f"{__name__}.{feature}")
