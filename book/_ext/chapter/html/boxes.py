"""Jupyter Book's other ways to fold or set aside a text, as the theme's own boxes."""

from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from docutils.parsers.rst.directives.body import Sidebar
from sphinx.application import Sphinx
from sphinx.locale import admonitionlabels
from sphinx.util.docutils import SphinxDirective
from sphinx_design.dropdown import DropdownDirective
from sphinx_design.shared import is_component

from chapter import order

UNTITLED = "Mehr dazu"


def folded_box(title: list[nodes.Node], content: list[nodes.Node]) -> nodes.admonition:
    heading = nodes.title("", "", *(title or [nodes.Text(UNTITLED)]))
    return nodes.admonition("", heading, *content, classes=["dropdown"])


def as_box(dropdown: nodes.Element) -> nodes.admonition:
    """A dropdown of sphinx-design, whose first child is its title if it has one."""
    heads: list[Any] = dropdown.children[: dropdown["has_title"]]
    box = folded_box([part for head in heads for part in head.children], dropdown[len(heads) :])
    for node in (dropdown, *heads):
        box.update_basic_atts({key: node[key] for key in ("ids", "names")})
    return box


class Toggle(SphinxDirective):
    optional_arguments = 1
    final_argument_whitespace = has_content = True
    option_spec: ClassVar = {
        "show": directives.flag,
        "class": directives.class_option,
        "name": directives.unchanged,
    }

    def run(self) -> list[nodes.Node]:
        title, messages = self.parse_inline("".join(self.arguments), lineno=self.lineno)
        box = folded_box(title, [*messages, *self.parse_content_to_nodes()])
        box["classes"] += self.options.get("class", []) + ["toggle-shown"] * (
            "show" in self.options
        )
        self.set_source_info(box)
        self.add_name(box)
        return [box]


class Dropdown(Toggle, DropdownDirective):
    """The theme's box, unless it asks for something that only sphinx-design's can do."""

    option_spec: ClassVar = DropdownDirective.option_spec | {"class": directives.class_option}

    def run(self) -> list[nodes.Node]:  # type: ignore[misc]
        parent: Any = self.state_machine.node
        if self.options.keys() <= {"class", "name"} and not is_component(parent, "accordion"):
            return Toggle.run(self)
        self.options.setdefault("class-container", []).extend(self.options.pop("class", []))
        return DropdownDirective.run(self)


class Margin(Sidebar):
    def run(self) -> Any:
        self.options["class"] = [*self.options.get("class", []), "margin"]
        return super().run()


def title_folds(app: Sphinx, doctree: nodes.document) -> None:
    """A fold needs a title to click on. Sphinx gives `{note}` and its kin theirs too late."""
    for node in list(doctree.findall(nodes.Element)):
        if not {"dropdown", "toggle"} & set(node["classes"]):
            continue
        if node.tagname in admonitionlabels:
            box = folded_box([nodes.Text(str(admonitionlabels[node.tagname]))], node.children)
            box["classes"].append(node.tagname)
            node.replace_self(box)
        elif isinstance(node, nodes.Admonition) and "dropdown" not in node["classes"]:
            node["classes"].append("dropdown")


def setup(app: Sphinx) -> None:
    for directive in (Toggle, Dropdown, Margin):
        app.add_directive(directive.__name__.lower(), directive, override=True)
    app.connect("doctree-read", title_folds, priority=order.READ)
