"""Put the chapter's number before that of every section, figure, table and equation."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from chapter import order


def all_numbers(env: BuildEnvironment) -> list[dict[str, tuple[int, ...]]]:
    figures = [numbers for kinds in env.toc_fignumbers.values() for numbers in kinds.values()]
    return [*env.toc_secnumbers.values(), *figures]


def remove_prefix(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Sphinx is about to count afresh, and rewrites the preview's pages whose numbers differ."""
    length = len(app.config.chapter_number)
    for numbers in all_numbers(env):
        numbers.update({key: number[length:] for key, number in numbers.items() if number})
    return []


def add_prefix(app: Sphinx, env: BuildEnvironment) -> list[str]:
    prefix = tuple(app.config.chapter_number)
    for numbers in all_numbers(env):
        numbers.update({key: prefix + number for key, number in numbers.items() if number})
    for docname in env.toc_secnumbers:
        for node in [env.titles[docname], *env.tocs[docname].findall(nodes.reference)]:
            if node.get("secnumber"):
                node["secnumber"] = [*prefix, *node["secnumber"]]
    return []


def setup(app: Sphinx) -> None:
    app.add_config_value("chapter_number", [], "env")
    app.connect("env-get-updated", remove_prefix, priority=order.READ)
    app.connect("env-get-updated", add_prefix, priority=order.REWRITE)
