"""What is imported is declared, and what is declared is pinned."""

import importlib.metadata
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from chapter.export.bundle import imports
from projects import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
GROUPS = {"base": PROJECT["dependencies"], **PROJECT["optional-dependencies"]}


@pytest.fixture(scope="module")
def providers():
    return importlib.metadata.packages_distributions()


@pytest.mark.parametrize(
    ("folders", "groups"),
    [
        (["src"], ["base"]),
        (["book/_ext"], ["base", "book"]),
        (["tests", "benchmarks", ".ci"], ["base", "book", "dev"]),
    ],
)
def test_every_import_is_declared(providers, folders, groups):
    declared = {canonicalize_name(Requirement(line).name) for g in groups for line in GROUPS[g]}
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    used = {name.partition(".")[0] for name in imports(f.read_text("utf-8") for f in files)}
    foreign = (used & providers.keys()) - {"evalxai", *(file.stem for file in files)}
    missing = [n for n in foreign if not declared & set(map(canonicalize_name, providers[n]))]
    assert foreign
    assert missing == []


def test_the_pins_lie_within_the_declared_ranges():
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith(("#", "-e ."))]
    intel_mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    for machine in ({}, intel_mac):
        versions = {
            pin.name: str(pin.specifier).removeprefix("==")
            for pin in pins
            if not pin.marker or pin.marker.evaluate(machine)
        }
        for need in (Requirement(line) for group in GROUPS.values() for line in group):
            if not need.marker or need.marker.evaluate(machine):
                assert versions[canonicalize_name(need.name)] in need.specifier, need


def test_ruff_sees_a_pages_cells_and_roles(tmp_path):
    page = tmp_path / "seite.md"
    page.write_text(
        "# Seite\n\n```{code-cell}\n:tags: [remove-cell]\nimport math\nimport os\n```\n\n"
        "Es sind {eval}`math.floor(2.5)` von {eval}`fehlt`.\n",
        "utf-8",
    )
    command = [sys.executable, ROOT / ".ci/cells.py", page]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert [line.removeprefix(str(page))[:8] for line in result.stderr.splitlines()] == [
        ":6: F401",
        ":9: F821",
    ]
