"""Turn each cell tagged `explorable` into a box with a question, its data and its script."""

import json
from pathlib import Path
from typing import Any

from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util import logging

from chapter import order

logger = logging.getLogger(__name__)

STATIC = Path(__file__).parents[3] / "_static"
FIELDS = ("name", "title", "question", "answer", "figure")
BOX = """\
::::{{container}} explorable
:name: ausprobieren-{name}

:::{{rubric}} Ausprobieren: {title}
:::

**Erst schätzen:** {question}

```{{raw}} html
<script type="application/json" id="explorable-{name}">{data}</script>
```

:::{{container}} stand-in
Die Grafik zum Ausprobieren braucht JavaScript.
Ein festes Bild dazu ist {{numref}}`{figure}`.
:::

:::{{dropdown}} Auflösung
{answer}
:::
::::
"""


def embed(data: Any) -> str:
    """JSON on one line, in which no text can close the script element around it."""
    text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("<", r"\u003c")


def box(cell: NotebookNode) -> str:
    settings = cell.metadata.get("explorable", {})
    if missing := [field for field in FIELDS if not settings.get(field)]:
        raise ValueError(f"In den Metadaten fehlt {', '.join(missing)}.")
    if not (STATIC / "explorables" / f"{settings['name']}.js").is_file():
        raise ValueError(f"Das Skript _static/explorables/{settings['name']}.js fehlt.")
    shown = [output.get("data", {}).get("application/json") for output in cell.outputs]
    if len(shown) != 1 or shown[0] is None:
        raise ValueError("Die Zelle muss genau ein JSON(...) zeigen.")
    return BOX.format(**settings, data=embed(shown[0]))


def make_boxes(app: Sphinx, docname: str, notebook: NotebookNode) -> None:
    names = app.env.metadata[docname]["explorables"] = []
    for cell, line in zip(notebook.cells, notebook.metadata.source_map, strict=True):
        if "explorable" not in cell.metadata.get("tags", []):
            continue
        try:
            cell.update(cell_type="markdown", source=box(cell))
        except ValueError as error:
            logger.warning(f"Grafik zum Ausprobieren: {error}", location=(docname, line))
        else:
            del cell["outputs"], cell["execution_count"]
            names.append(cell.metadata.explorable.name)


def add_scripts(
    app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: nodes.Node | None
) -> None:
    if names := app.env.metadata.get(pagename, {}).get("explorables"):
        app.add_css_file("explorables/explorables.css")
        for name in ["draw", *names]:
            app.add_js_file(f"explorables/{name}.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.connect("page-executed", make_boxes, priority=order.REWRITE)
    app.connect("html-page-context", add_scripts)
