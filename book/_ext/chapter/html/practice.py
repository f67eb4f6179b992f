"""Turn a cell tagged `practice` into the box in which tasks are worked."""

import json
import re
from typing import Any

from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util import logging

from chapter import order
from chapter.html.explorables import embed

logger = logging.getLogger(__name__)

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
    """Variants differ mostly in their digits. Storing the rest once saves three quarters."""
    frames: dict[tuple[str, ...], int] = {}

    def packed(part: Any) -> str:
        pieces = re.split(r"([-−+]?\d[\d.,]*)", json.dumps(part, ensure_ascii=False))
        frame = frames.setdefault(tuple(pieces[::2]), len(frames))
        return " ".join([str(frame), *pieces[1::2]])

    variants = {
        kind["name"]: [[v["id"], *map(packed, [v["text"], *v["steps"]])] for v in kind["variants"]]
        for kind in types
    }
    return {"frames": list(frames), "variants": variants}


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
