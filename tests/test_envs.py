"""Conda jobs see the host's packages too, so a run would not notice one that an env lacks."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
import yaml
from packaging.requirements import Requirement

from runs import ROOT
from wordorder.components import ALIGNERS
from wordorder.util.code_hash import LIBRARY, job_modules

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
DECLARED = [*PROJECT["dependencies"], *EXTRAS["hf"], *EXTRAS["ja"], *EXTRAS["parquet"]]


def pinned(lines):
    return {r.name: str(r.specifier).removeprefix("==") for r in map(Requirement, lines)}


PINS = {
    path.stem: pinned(yaml.safe_load(path.read_text())["dependencies"][-1]["pip"])
    for path in (ROOT / "envs").glob("*.yaml")
}
CONSTRAINTS = pinned((ROOT / "constraints.txt").read_text().splitlines()[1:])
RULES = "\n".join(path.read_text() for path in (ROOT / "workflow" / "rules").glob("*.smk"))
SCRIPTS = {
    (
        (re.findall(r"conda:\s+(\S+)", rule) or ["text.yaml"])[0],
        script,
        *re.findall(r'"([\w.]+:\w+)"', rule),
    )
    for rule in re.split(r"\brule\b.*:\n", RULES)
    for script in re.findall(r'script:\s+"\.\./(\S+)"', rule)
}


def test_the_envs_and_the_constraints_pin_what_the_package_allows():
    allowed = {r.name: r.specifier for r in map(Requirement, DECLARED)}
    assert all(CONSTRAINTS[name] in versions for name, versions in allowed.items())
    assert not any("==" in str(versions) for versions in allowed.values())
    in_envs = {pin for pins in PINS.values() for pin in pins.items()}
    assert in_envs <= CONSTRAINTS.items()
    # These serve the terminal, which runs beside Snakemake.
    assert allowed.keys() - dict(in_envs).keys() == {"snakemake", "rich", "psutil", "tabulate"}


def imported(path):
    """Name the modules that a file imports as it loads."""
    for node in ast.parse(path.read_text()).body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
            yield node.module


def always_loaded(*first):
    """Leave out the library's modules that only some function imports."""
    files = list(first)
    for path in files:
        own = (ROOT / "workflow" / f"{name.replace('.', '/')}.py" for name in imported(path))
        files += [file for file in own if file.is_file() and file not in files]
    return files


@pytest.fixture(scope="module")
def distributions():
    return packages_distributions()


@pytest.mark.parametrize("rule", sorted(SCRIPTS), ids=" ".join)
def test_each_rules_env_has_what_its_script_imports(distributions, rule):
    env, script, *calls = rule
    files = job_modules(ROOT / "workflow" / script, calls)
    first = [LIBRARY / f"{c.partition(':')[0].replace('.', '/')}.py" for c in calls]
    chosen = {"probing.env": "torch", "reorderers.env": "torch"}
    chosen |= {"reorderers.examples_env": "text", 'env("hf"': "text"}
    pins = PINS[chosen.get(env) or re.search(r"(\w+)\.yaml", env)[1]]
    # `pretrained` has hf.yaml, and is checked with fetch_checkpoint.py.
    if any(call.startswith("align.corpus") for call in calls):
        names = ALIGNERS.built_in.keys() - {"pretrained"}
        files += [file for name in names for file in ALIGNERS.find(name).files("align")]

    def packages(files):
        modules = {name.partition(".")[0] for path in files for name in imported(path)}
        foreign = modules - sys.stdlib_module_names - {"wordorder", "job"}
        foreign -= {"typing_extensions", "markupsafe"}  # These come with pydantic and Jinja.
        return {distributions[name][0].lower().replace("_", "-") for name in foreign}

    assert packages(always_loaded(ROOT / "workflow" / script, *first)) <= pins.keys()
    # These open any folder. One with a network gets torch.yaml, and with a checkpoint hf.yaml.
    if chosen.get(env) == "torch" or any(
        call.endswith((":translate_sets", ":train_reorderer")) for call in calls
    ):
        pins = PINS["hf"]
    assert packages(files) <= pins.keys()


def test_every_script_belongs_to_a_rule():
    scripts = {f"scripts/{path.name}" for path in (ROOT / "workflow" / "scripts").glob("*.py")}
    assert scripts - {script for _, script, *_ in SCRIPTS} == {"scripts/job.py"}


@pytest.mark.workflow
def test_the_snakefile_needs_only_what_snakemake_brings(distributions, tmp_path):
    brought = {"snakemake", "pyyaml", "psutil", "jinja2", "requests", "tabulate", "urllib3"}
    brought.add("pydantic")
    ours = CONSTRAINTS.keys() - brought | {"pandas"}
    blocked = [
        module
        for module, names in distributions.items()
        if names[0].lower().replace("_", "-") in ours
    ]
    assert {"numpy", "torch", "regex", "rich", "langcodes"} <= set(blocked)
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({blocked}));"
        "from snakemake.cli import main; main()"
    )
    command = [sys.executable, "-c", script, "-n", "--snakefile", ROOT / "Snakefile"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "train_detector" in done.stdout, done.stdout + done.stderr
