"""Put the chapter's number before that of every section, figure, table and equation."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from chapter import order


def add_prefix(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Sphinx has just counted afresh from 1, so no number gets the prefix twice."""
    prefix = tuple(app.config.chapter_number)
    figure_numbers = [
        numbers for kinds in env.toc_fignumbers.values() for numbers in kinds.values()
    ]
    for numbers in [*env.toc_secnumbers.values(), *figure_numbers]:
        numbers.update({key: prefix + number for key, number in numbers.items() if number})
    for docname in env.toc_secnumbers:
        for node in [env.titles[docname], *env.tocs[docname].findall(nodes.reference)]:
            if node.get("secnumber"):
                node["secnumber"] = [*prefix, *node["secnumber"]]
    return []


def setup(app: Sphinx) -> None:
    app.add_config_value("chapter_number", [], "env")
    app.connect("env-get-updated", add_prefix, priority=order.REWRITE)
