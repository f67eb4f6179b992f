"""Turn a cell tagged `practice` into the box in which tasks are worked."""

import json
import re
from collections import Counter
from typing import Any

from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util import logging

from chapter import order
from chapter.html.explorables import embed

logger = logging.getLogger(__name__)

PIECES = re.compile(r"(\d[\d.,]*)")

# The formula makes the page load MathJax, which the tasks need.
BOX = """\
::::{{container}} practice

```{{raw}} html
<script type="application/json" id="practice-data">{data}</script>
```

:::{{container}} stand-in
Die Aufgaben stehen in der Webfassung des Kapitels und brauchen JavaScript. Sie erhalten dort
${count}$ Varianten zu diesen Themen:

| Aufgabe | Minuten | Nachlesen |
|:--|--:|:--|
{rows}
:::
::::
"""


def pack(types: list[dict[str, Any]]) -> dict[str, Any]:
    """Each variant's JSON as the positions of its pieces: its numbers and the words between them.

    Variants share nearly all their pieces, so this saves two thirds.
    """
    cut = {
        kind["name"]: [PIECES.split(json.dumps(v, ensure_ascii=False)) for v in kind["variants"]]
        for kind in types
    }
    uses = Counter(piece for variants in cut.values() for pieces in variants for piece in pieces)
    position = {piece: i for i, (piece, _) in enumerate(uses.most_common())}
    packed = {name: [[position[piece] for piece in v] for v in vs] for name, vs in cut.items()}
    return {"pieces": list(position), "variants": packed}


def make_box(app: Sphinx, docname: str, notebook: NotebookNode) -> None:
    for cell, line in zip(notebook.cells, notebook.metadata.source_map, strict=True):
        if "practice" not in cell.metadata.get("tags", []):
            continue
        shown = [output.get("data", {}).get("application/json") for output in cell.outputs]
        if len(shown) != 1 or not (types := shown[0]):
            logger.warning("Die Zelle muss JSON(practice()) zeigen.", location=(docname, line))
            continue
        rows = (f"| {k['title']} | {k['minutes']} | {{ref}}`{k['passage']}` |" for k in types)
        count = sum(len(kind["variants"]) for kind in types)
        source = BOX.format(data=embed(pack(types)), count=count, rows="\n".join(rows))
        cell.update(cell_type="markdown", source=source)
        del cell["outputs"], cell["execution_count"]
        app.env.metadata[docname]["tasks"] = [
            {"key": k["name"], "title": k["title"], "anchor": k["name"], "passage": k["passage"]}
            for k in types
        ]


def add_script(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if app.env.metadata.get(page, {}).get("tasks"):
        for name in ("answers", "trainer"):
            app.add_js_file(f"practice/{name}.js", loading_method="defer", priority=600)


def setup(app: Sphinx) -> None:
    app.setup_extension("chapter.html.progress")
    # Before the notebooks are copied: without this cell the page has no code, and gets none.
    app.connect("page-executed", make_box, priority=order.CHECK)
    app.connect("html-page-context", add_script)
