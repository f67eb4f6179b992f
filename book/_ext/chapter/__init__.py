"""The book's Sphinx extension: one module a feature."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sphinx.application import Sphinx

# `run` comes first, so that its kernels load their libraries while Sphinx loads the rest.
FEATURES = [
    *("run", "settings", "checks", "numbering", "references", "version"),
    *("html", "figures", "export"),
]


def setup(app: "Sphinx") -> dict[str, Any]:
    app.add_config_value("chapter_draft", False, "")  # set by the preview
    for feature in FEATURES:
        app.setup_extension(f"{__name__}.{feature}")
    return {"parallel_read_safe": False}
