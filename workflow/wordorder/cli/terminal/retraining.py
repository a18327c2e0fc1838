"""Say which finished models a run would train again, and why."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from wordorder.cli.plan import Plan
from wordorder.cli.terminal.words import count, some


def retraining(plan: Plan, dry: bool) -> list[str]:
    certain, possible = defaultdict(list), defaultdict(list)
    for job in plan.jobs:
        if (training := job.training) and training.finished:
            if training.changes:
                certain["; ".join(training.changes)].append(training.title)
            else:
                possible[some(job.causes, 3)].append(training.title)
    verb = "would" if dry else "will"
    lines = []
    for groups, condition in [
        (certain, ""),
        (possible, " only if the data turns out to differ, and otherwise kept"),
    ]:
        if groups:
            models = count(sum(map(len, groups.values())), "finished model")
            lines.append(f"{models} {verb} be trained again{condition}:")
        for reason, titles in groups.items():
            lines.append(f"  {'; '.join(titles)}")
            if reason:
                lines.append(f"    because {reason}")
    return lines


def causes(dag: Any, job: Any) -> list[str]:
    """Follow Snakemake's reasons upstream from a job, to the changes that set it off."""
    jobs = [job]
    for later in jobs:
        jobs += [j for j in dag.dependencies[later] if dag.needrun(j) and j not in jobs]
    found = [cause for j in reversed(jobs) for cause in _own_causes(j.rule.name, dag.reason(j))]
    # A temporary file is missing in any case, so that is a cause only where there is no other.
    missing = (f"{path} is missing" for j in jobs for path in sorted(dag.reason(j).missing_output))
    return list(dict.fromkeys(found or missing))


def _own_causes(rule: str, reason: Any) -> Iterator[str]:
    if reason.forced:
        yield f"{rule} is forced"
    for path in sorted(reason.updated_input - reason.updated_input_run):
        yield f"{path} has changed"
    if change := reason.params_changed:
        old, new = _settings(change.only_old), _settings(change.only_new)
        keys = [key for key in old | new if old.get(key) != new.get(key)]
        for key in keys:
            yield f"{rule}'s {key}: {old.get(key, 'unset')} → {new.get(key, 'unset')}"
        if not keys:
            yield f"{rule}'s code, settings or input has changed"
    if reason.code_changed:
        yield f"{rule}'s code has changed"
    if reason.input_changed:
        yield f"{rule} has other input files"
    if reason.software_stack_changed:
        yield f"{rule}'s conda environment has changed"


def _settings(parameters: Iterable[str]) -> dict[str, object]:
    """Gather the settings in a job's parameters, of which Snakemake keeps only the `repr`."""
    settings: dict[str, object] = {}
    for parameter in sorted(parameters):
        with suppress(ValueError, SyntaxError):
            if isinstance(value := ast.literal_eval(parameter), dict):
                settings.update(_flat(value))
    return settings


def _flat(section: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in section.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        elif value is not None:
            yield f"{prefix}{key}", value
