"""The layers of docs/architecture.md hold, and the rules only declare."""

import ast
import re

import pytest

from runs import ROOT

LIBRARY = ROOT / "workflow" / "wordorder"
TABLE = (ROOT / "docs" / "architecture.md").read_text().partition("| package |")[2].split("\n\n")[0]
ROWS = [re.findall(r"`(\w+)`", row.split("|")[1]) for row in TABLE.splitlines()[2:]]
LEVELS = {package: level for level, row in enumerate(ROWS) for package in row}
FILES = [path for path in LIBRARY.rglob("*.py") if not path.name.startswith("__")]


def package_of(path):
    return path.relative_to(LIBRARY).parts[0].removesuffix(".py")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def test_the_page_lists_every_package():
    assert LEVELS.keys() == set(map(package_of, FILES))


def test_a_package_imports_only_from_the_rows_below_it():
    upward = {
        f"{path.relative_to(LIBRARY)} imports {name[1]}"
        for path in FILES
        for name in imports(path)
        if name[0] == "wordorder" and name[1:2] and name[1] in LEVELS.keys() - {package_of(path)}
        if LEVELS[name[1]] <= LEVELS[package_of(path)]
    }
    assert not upward


def test_only_the_runner_imports_snakemake():
    files = [*FILES, *(ROOT / "workflow" / "scripts").glob("*.py")]
    users = {path for path in files if any(n[0].startswith("snakemake") for n in imports(path))}
    assert {package_of(path) for path in users} == {"runner"}


@pytest.mark.parametrize("path", sorted(ROOT.glob("workflow/rules/*.smk")), ids=lambda p: p.name)
def test_a_rule_file_only_declares(path):
    assert not re.search(r"^\s*(def |class |run:|(from|import) snakemake)", path.read_text(), re.M)
