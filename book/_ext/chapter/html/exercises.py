"""sphinx-exercise in the book's terms: "Aufgabe 3.4.n", followed by its "Lösung"."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx_exercise.nodes import is_extension_node, solution_node


def configure(app: Sphinx, config: Config) -> None:
    config.numfig_format = {**config.numfig_format, "exercise": "Aufgabe %s"}
    config.exercise_style = "solution_follow_exercise"


def unwrap_content(app: Sphinx, doctree: nodes.document) -> None:
    """sphinx-exercise wraps each box's content in a section, and gives all of them one id."""
    for box in list(doctree.findall(is_extension_node)):
        if isinstance(box, nodes.Element) and isinstance(content := box[-1], nodes.section):
            box.replace(content, content.children)


def name_solutions(app: Sphinx, doctree: nodes.document) -> None:
    """sphinx-exercise's German catalogue lacks this title."""
    for solution in doctree.findall(solution_node):
        solution["title"] = "Lösung"


def setup(app: Sphinx) -> None:
    app.connect("config-inited", configure)
    app.connect("doctree-read", unwrap_content)
    app.connect("doctree-read", name_solutions)
