"""Rearrange the pages for paper, where nothing folds and LaTeX would do its own counting."""

import re
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.builders.latex.nodes import math_reference
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx_exercise.nodes import is_exercise_node, solution_node

from chapter.lookup import number_of

COUNTERS = {nodes.figure: "figure", nodes.table: "table", nodes.math_block: "equation"}
FIGURE_WIDTH = "84%"  # makes the figures' lettering a little smaller than the text
LONG_TABLE = 30  # rows, from which Sphinx breaks a table across pages


def latex(code: str) -> nodes.inline:
    """Inline, since a block would end the paragraph before a formula."""
    return nodes.inline("", "", nodes.raw("", code, format="latex"))


def insert_before(node: nodes.Element, *new: nodes.Node) -> None:
    """Also before its label, which Sphinx would otherwise write twice."""
    position = node.parent.index(node)
    while position and isinstance(node.parent[position - 1], nodes.target):
        position -= 1
    node.parent[position:position] = new


def page_of(node: nodes.Element) -> str:
    return node["docname"] if "docname" in node else page_of(node.parent)


def uri_of(link: nodes.Element) -> str:
    """Within the book it has the form "%page#anchor"."""
    return link.get("refuri") or f"%{page_of(link)}#{link.get('refid')}"


def is_set_up(node: nodes.Element) -> bool:
    folded = node.parent.get("hide_mode") in ("input", "input+output", "all")
    return node.get("nb_element") == "cell_code_source" and folded


class ForPaper(SphinxPostTransform):
    default_priority = 700  # references are resolved; citations are still in their place
    builders = ("latex",)

    def run(self, **_: Any) -> None:
        self.is_sheet = self.document["docname"] != self.config.root_doc
        self.has_solutions = self.app.builder.document.solutions  # type: ignore[attr-defined]
        self.remove_set_up()
        self.keep_numbers()
        self.write_out_references()
        self.move_solutions()
        self.open_exercises()
        self.list_literature()
        self.shape_figures_and_tables()
        self.mark_boxes()
        if not self.is_sheet:
            self.arrange_pages()

    def all(self, kind: Any) -> list[Any]:
        return list(self.document.findall(kind))

    def remove_set_up(self) -> None:
        for node in self.all(nodes.container):
            if is_set_up(node) or {"explorable", "tag_explorable"} & set(node["classes"]):
                node.parent.remove(node)

    def keep_numbers(self) -> None:
        """Tell LaTeX each number, so that no moved or omitted part can shift the others."""
        for kind, counter in [*COUNTERS.items(), (nodes.section, "section")]:
            for node in self.all(kind):
                if number := number_of(self.env, page_of(node), node):
                    insert_before(node, latex(rf"\nextnumber{{{counter}}}{{{number}}}"))

    def write_out_references(self) -> None:
        """A reference shows the text that it has in the HTML, and links only within its PDF."""
        printed = set(map(page_of, self.all(nodes.section)))
        anchors = {"", *(name for node in self.all(nodes.Element) for name in node["ids"])}
        for node in self.all(math_reference):
            if node["docname"] not in printed:
                target = nodes.Element(ids=[nodes.make_id(f"equation-{node['target']}")])
                node.replace_self(nodes.Text(f"({number_of(self.env, node['docname'], target)})"))
        for node in self.all(addnodes.number_reference):
            docname = uri_of(node)[1:].partition("#")[0]
            if not re.search(r"\d", node.astext()):  # Sphinx leaves a section's number to LaTeX
                number = number_of(self.env, docname, nodes.section())
                node[:] = [nodes.Text(re.sub("%s|{number}", number, node["title"]))]
        for node in self.all(nodes.reference):
            if (uri := uri_of(node)).startswith("%"):
                docname, _, anchor = uri[1:].partition("#")
                is_here = docname in printed and anchor in anchors and not self.is_sheet
                kind = nodes.reference if is_here else nodes.inline
                link = kind("", "", *node.children, refuri=uri)
                by_title = "std-ref" in getattr(node[0], "attributes", {}).get("classes", [])
                if is_here and by_title and anchor and docname != page_of(node):
                    page = latex(rf" (S.~\pageref{{\detokenize{{{docname}:{anchor}}}}})")
                    link = nodes.inline("", "", link, page)
                node.replace_self(link)

    def move_solutions(self) -> None:
        """To the end of their page, so that nobody reads them by accident.

        A sheet has none, and its solutions have each below its exercise.
        """
        solutions: dict[str, nodes.section] = {}
        for node in self.all(solution_node):
            if self.is_sheet and self.has_solutions:
                exercise = next(
                    e for e in self.all(is_exercise_node) if e["label"] == node["target_label"]
                )
                exercise += nodes.section("", nodes.title("", "Lösung"), *node[1:], ids=node["ids"])
            elif self.has_solutions:
                if (page := page_of(node)) not in solutions:
                    solutions[page] = nodes.section("", nodes.title("", "Lösungen"))
                    top = next(s for s in self.all(nodes.section) if page_of(s) == page)
                    top += [latex(r"\clearpage"), solutions[page]]
                number = number_of(self.env, page, nodes.Element(ids=[node["target_label"]]))
                title = nodes.title("", f"Lösung zu Aufgabe {number}")
                solutions[page] += nodes.section("", title, *node[1:], ids=node["ids"])
            node.parent.remove(node)

    def open_exercises(self) -> None:
        """A heading instead of a box, since the hint's box within it could not break."""
        for node in self.all(is_exercise_node):
            node.parent.replace(node, nodes.section("", *node.children, ids=node["ids"]))

    def list_literature(self) -> None:
        """In its place and without keys: the text cites by author and year."""
        for node in self.all(nodes.citation):
            start = latex(rf"\literature{{cite.{node['docname']}:{node['ids'][0]}}}")
            entry = node.next_node(nodes.paragraph)
            entry.insert(0, start)
            node.parent.replace(node, entry)

    def shape_figures_and_tables(self) -> None:
        for image in self.all(nodes.image):
            is_drawn = not isinstance(image.parent, nodes.TextElement) and image["uri"].endswith(
                ".pdf"
            )
            if is_drawn and not {"width", "height", "scale"} & image.attributes.keys():
                image["width"] = FIGURE_WIDTH
        for table in self.all(nodes.table):
            rows = list(table.findall(nodes.row))
            spec = ["R" if "text-right" in cell["classes"] else "L" for cell in rows[0].children]
            spans = any({"morecols", "morerows"} & c.attributes.keys() for r in rows for c in r)
            if len(rows) <= LONG_TABLE and not spans:
                insert_before(table, addnodes.tabular_col_spec(spec="".join(spec)))

    def mark_boxes(self) -> None:
        """LaTeX sees the classes of containers only."""
        for box in self.all(nodes.admonition):
            marked = nodes.container(classes=box["classes"])
            box.parent.replace(box, marked)
            marked += box

    def arrange_pages(self) -> None:
        """Sphinx takes the first heading for the title, and would put all pages below it."""
        start = next(self.document.findall(nodes.section))
        pages = self.all(addnodes.start_of_file)
        for page in pages:
            page.parent.remove(page)
        whole = nodes.section(
            "", nodes.title("", self.config.html_title), latex(r"\chaptercontents")
        )
        self.document.replace(start, whole)
        whole += [start, *pages]
