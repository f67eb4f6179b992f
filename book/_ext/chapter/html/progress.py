"""`{progress}` shows which tasks and questions of the whole book sit, and what to reread.

`practice` and `quiz` note theirs in a page's metadata; the scripts keep the reader's results.
"""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective

from chapter.html.explorables import embed

KINDS = ("tasks", "questions")


class Progress(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.metadata[self.env.docname]["progress"] = True
        return [nodes.raw("", '<div class="progress"></div>', format="html")]


def takes_part(metadata: dict[str, Any]) -> bool:
    return any(metadata.get(name) for name in (*KINDS, "progress"))


def collect(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """When the list has changed, all pages that carry it are written again."""
    labels = env.domaindata["std"]["labels"]
    entries = {
        kind: [
            (page, entry, labels.get(entry["passage"]))
            for page in sorted(env.metadata)
            for entry in env.metadata[page].get(kind, [])
        ]
        for kind in KINDS
    }
    if vars(env).get("progress_entries") == entries:
        return []
    vars(env)["progress_entries"] = entries
    return [page for page, metadata in env.metadata.items() if takes_part(metadata)]


def add_scripts(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if not takes_part(app.env.metadata.get(page, {})):
        return

    def link(target: str, anchor: str, title: str) -> dict[str, str]:
        return {"url": f"{app.builder.get_relative_uri(page, target)}#{anchor}", "title": title}

    data = {
        kind: [
            {
                "key": entry["key"],
                **link(home, entry["anchor"], entry["title"]),
                "passage": passage and link(*passage),
            }
            for home, entry, passage in entries
        ]
        for kind, entries in vars(app.env)["progress_entries"].items()
    }
    app.add_js_file(None, body=embed(data), type="application/json", id="progress-data")
    app.add_css_file("practice/practice.css")
    for name in ("progress", "overview", "quiz"):
        app.add_js_file(f"practice/{name}.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.add_directive("progress", Progress)
    app.connect("env-updated", collect)
    app.connect("html-page-context", add_scripts)
