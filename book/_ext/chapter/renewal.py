"""Write a page again when what it shows of other pages has changed. The preview needs this."""

from collections.abc import Callable, Mapping

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from chapter import order


def renew(app: Sphinx, shown: Callable[[BuildEnvironment], Mapping[str, object]]) -> None:
    """`shown` gives, by docname, something to compare. It runs once everything is numbered."""
    known: dict[str, object] = {}

    def changed(app: Sphinx, env: BuildEnvironment) -> list[str]:
        now = shown(env)
        docnames = [docname for docname in now if known.get(docname) != now[docname]]
        known.update(now)
        return docnames

    app.connect("env-get-updated", changed, priority=order.FOLD)
