"""Resolve `{numref}` quickly, and by its title where the target has no number.

Sphinx would unpickle the target's whole page for each reference, and print the bare label.
"""

from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.domains.std import StandardDomain
from sphinx.environment import BuildEnvironment


class KeptPages:
    """The environment, for one who only looks at its pages: each is loaded once."""

    def __init__(self, env: BuildEnvironment) -> None:
        self.env = env
        self.pages: dict[str, nodes.document] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self.env, name)

    def get_doctree(self, docname: str) -> nodes.document:
        if docname not in self.pages:
            self.pages[docname] = self.env.get_doctree(docname)
        return self.pages[docname]


class References(StandardDomain):
    def __init__(self, env: BuildEnvironment) -> None:
        super().__init__(env)
        self.kept: Any = KeptPages(env)

    def clear_doc(self, docname: str) -> None:
        super().clear_doc(docname)
        self.kept.pages.pop(docname, None)

    def resolve_xref(
        self,
        env: BuildEnvironment,
        fromdocname: str,
        builder: Builder,
        typ: str,
        target: str,
        node: pending_xref,
        contnode: nodes.Element,
    ) -> nodes.Element | None:
        link = super().resolve_xref(self.kept, fromdocname, builder, typ, target, node, contnode)
        if typ == "numref" and link is contnode and not node["refexplicit"]:
            return super().resolve_xref(env, fromdocname, builder, "ref", target, node, contnode)
        return link


def setup(app: Sphinx) -> None:
    app.add_domain(References, override=True)
