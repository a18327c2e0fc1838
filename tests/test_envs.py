"""Conda jobs see the host's packages too, so a run would not notice one that an env lacks."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
import yaml
from packaging.requirements import Requirement

from runs import ROOT
from wordorder.util.code_hash import modules_used

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
DECLARED = [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["hf"]]
PINS = {
    path.stem: dict(
        pin.split("==") for pin in yaml.safe_load(path.read_text())["dependencies"][-1]["pip"]
    )
    for path in (ROOT / "envs").glob("*.yaml")
}
RULES = "\n".join(path.read_text() for path in (ROOT / "workflow" / "rules").glob("*.smk"))
SCRIPTS = set(re.findall(r'conda:\s+(\S+).*?script:\s+"\.\./(\S+)"', RULES, re.S))


def test_the_envs_pin_what_the_package_asks_for():
    allowed = {r.name: r.specifier for r in map(Requirement, DECLARED)}
    pinned = {pin for pins in PINS.values() for pin in pins.items()}
    assert all(version in allowed[name] for name, version in pinned)
    assert sorted(name for name, _ in pinned) == sorted(allowed.keys() - {"snakemake"})


def imported(path):
    """Name the top-level modules that a file imports as it loads."""
    for node in ast.parse(path.read_text()).body:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


@pytest.fixture(scope="module")
def distributions():
    return packages_distributions()


@pytest.mark.parametrize(("env", "script"), sorted(SCRIPTS))
def test_each_rules_env_has_what_its_script_imports(distributions, env, script):
    pins = PINS["torch" if env == "detector_env" else re.search(r"(\w+)\.yaml", env)[1]]
    files = [ROOT / "workflow" / script, *modules_used(ROOT / "workflow" / script)]
    modules = {name for path in files for name in imported(path)}
    foreign = modules - sys.stdlib_module_names - {"wordorder", "job"}
    assert {distributions[name][0].lower().replace("_", "-") for name in foreign} <= pins.keys()


def test_every_script_belongs_to_a_rule():
    scripts = {f"scripts/{path.name}" for path in (ROOT / "workflow" / "scripts").glob("*.py")}
    assert scripts - {script for _, script in SCRIPTS} == {"scripts/job.py"}
