"""The import rules of docs/authoring.md."""

import ast

import pytest

from projects import ROOT


def imports(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("files", "exempt", "forbidden"),
    [
        ("book/_ext/chapter/**/*.py", [], ["evalxai"]),
        ("src/evalxai/**/*.py", [], ["sphinx", "docutils", "chapter"]),
        ("src/evalxai/__init__.py", [], [""]),
        ("src/evalxai/*.py", ["explorables"], ["matplotlib", "evalxai.plots"]),
        ("src/evalxai/_*/*.py", [], ["matplotlib", "evalxai.plots", "evalxai.tasks"]),
        ("src/evalxai/*.py", ["__main__"], ["evalxai.report", "evalxai.explorables"]),
        ("src/evalxai/**/*.py", ["shapley", "trees", "explorables"], ["shap."]),
        ("src/evalxai/plots/*.py", [], ["sklearn", "scipy", "evalxai.study", "evalxai.shapley"]),
    ],
)
def test_data_flows_one_way(files, exempt, forbidden):
    checked = [file for file in ROOT.glob(files) if file.stem not in exempt]
    found = [(file.name, name) for file in checked for name in imports(file)]
    assert checked and [hit for hit in found if f"{hit[1]}.".startswith(tuple(forbidden))] == []
