"""On paper: pandas' tables as tables, and margin notes and dropdowns as the book's boxes."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx_design.shared import is_component

from chapter.html.boxes import as_box

MAX_COLUMNS = 8  # a wider table stays pandas' text, which wraps


def table_of(html: str) -> nodes.table | None:
    """The table, if the HTML is one that fits the page. Cells that span others are split."""
    from bs4 import BeautifulSoup

    tables = BeautifulSoup(html, "html.parser")("table")
    if len(tables) != 1 or not tables[0].thead or not tables[0].tbody or "sk-container" in html:
        return None
    grid: dict[tuple[int, int], tuple[str, bool]] = {}
    rows = tables[0]("tr")
    for y, row in enumerate(rows):
        for cell in row(["th", "td"]):
            x = min(x for x in range(len(grid) + 1) if (y, x) not in grid)
            height, width = (int(str(cell.get(key, "1"))) for key in ("rowspan", "colspan"))
            grid |= {(y + j, x + i): ("", False) for j in range(height) for i in range(width)}
            grid[y, x] = (cell.get_text().strip(), cell.name == "td")
    if (width := max(x for _, x in grid) + 1) > MAX_COLUMNS:
        return None
    head, body = nodes.thead(), nodes.tbody()
    for y, row in enumerate(rows):
        line = nodes.row()
        for x in range(width):
            holds_values = grid.get((len(rows) - 1, x), ("", False))[1]
            text = grid.get((y, x), ("", False))[0]
            content = [nodes.paragraph("", text)] if text else []
            line += nodes.entry("", *content, classes=["text-right"] * holds_values)
        (head if row.find_parent("thead") else body).append(line)
    columns = [nodes.colspec(colwidth=1) for _ in range(width)]
    return nodes.table("", nodes.tgroup("", *columns, head, body, cols=width))


class ForPrint(SphinxPostTransform):
    default_priority = 3  # before MyST-NB chooses among an output's formats
    builders = ("latex",)

    def run(self, **_: Any) -> None:
        for note in list(self.document.findall(nodes.sidebar)):
            box = nodes.admonition("", *note.children, ids=note["ids"], classes=["dropdown"])
            if not isinstance(box[0], nodes.title):
                box.insert(0, nodes.title("", "Am Rande"))
            note.parent.replace(note, box)
        for node in list(self.document.findall(nodes.container)):
            if is_component(node, "dropdown"):
                node.parent.replace(node, as_box(node))
            elif "sd-card-title" in node["classes"]:
                node.parent.replace(node, nodes.rubric("", "", *node[0].children))
            elif node.get("mime_type") == "text/html" and (table := table_of(node.astext())):
                node["mime_type"] = "text/markdown"  # which is preferred to plain text
                node[:] = [table]


def setup(app: Sphinx) -> None:
    app.add_post_transform(ForPrint)
