"""What a run will do, read off Snakemake's DAG."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wordorder.config.sections import Study
from wordorder.plan.networks import Network

STAGES = {
    "word links": ["align"],
    "reordering": ["reorder", "lm"],
    "translation": ["smt", "preorder", "neural"],
    "probing": ["subwords", "translate", "probe", "controls"],
    "saving models": ["folders"],
    "scoring": ["score"],
}
"""The names that users see for the files in rules/. Any other file goes by its own name."""


@dataclass(frozen=True)
class PlannedTraining:
    title: str
    """Such as "pointer for kn in en-kn, seed 1"."""
    steps: int
    work: float
    changes: list[str] | None = None
    """The changes that will retrain it, or None if it was never trained."""
    causes: list[str] = field(default_factory=list)
    """If there are none: the upstream changes that may alter its data."""

    @property
    def certain(self) -> bool:
        """Whether it will train. Otherwise its job reuses the weights, unless the data differs."""
        return self.changes != []


@dataclass(frozen=True, eq=False)
class PlannedJob:
    id: int
    title: str
    """Its rule and wildcards, such as "tokenise en-kn train", or what it trains."""
    stage: str
    purpose: str = ""
    log: Path | None = None
    training: PlannedTraining | None = None


@dataclass(frozen=True)
class RunPlan:
    study: Study
    results: Path
    jobs: list[PlannedJob]
    """Those that have to run, each after the ones that it waits for."""
    with_report: bool
    """Whether the targets include the report, which is then up to date after a success."""
    gpus: int = 0
    """The most that any of the jobs asks for."""


def read_run_plan(dag: Any, study: Study, out: str, networks: Sequence[Network]) -> RunPlan:
    by_output = {network.trained: network for network in networks}

    def planned(job: Any) -> PlannedJob:
        log, training = Path(job.log[0]).absolute() if job.log else None, None
        file, words = Path(job.rule.snakefile).stem, [job.rule.name, *job.wildcards_dict.values()]
        if network := by_output.get(str(job.output[0])):
            title, changes = f"{network.title}, seed {network.label['seed']}", network.changes()
            causes = _causes(dag, job) if changes == [] else []
            training = PlannedTraining(title, network.model.steps, network.work, changes, causes)
            words = ["train", title]
        stage = next((name for name, files in STAGES.items() if file in files), file)
        purpose = (job.rule.docstring or "").strip().partition("\n")[0]
        return PlannedJob(dag.jobid(job), " ".join(words), stage, purpose, log, training)

    # A target's own job runs nothing.
    levels = dag.toposorted({job for job in dag.needrun_jobs() if job.output})
    jobs = [planned(job) for level in levels for job in sorted(level, key=dag.jobid)]
    with_report = any(f"{out}/report.html" in job.output for job in dag.jobs)
    gpus = max((job.resources.get("gpu", 0) for job in dag.needrun_jobs()), default=0)
    return RunPlan(study, Path(out).absolute(), jobs, with_report, gpus)


def _causes(dag: Any, job: Any) -> list[str]:
    """Follow Snakemake's reasons upstream from a job, to the changes that set it off."""
    jobs = [job]
    for later in jobs:
        jobs += [j for j in dag.dependencies[later] if dag.needrun(j) and j not in jobs]
    found = [cause for each in reversed(jobs) for cause in _own_causes(dag, each)]
    # A temporary file is missing in any case, so that is a cause only where there is no other.
    missing = (f"{path} is missing" for j in jobs for path in sorted(dag.reason(j).missing_output))
    return list(dict.fromkeys(found or missing))


def _own_causes(dag: Any, job: Any) -> Iterator[str]:
    rule, reason = job.rule.name, dag.reason(job)
    if reason.forced:
        yield f"{rule} is forced"
    if reason.input_changed:
        yield from dag.workflow.persistence.changes(job)
    if change := reason.params_changed:
        old, new = _settings(change.only_old), _settings(change.only_new)
        keys = [key for key in old | new if old.get(key) != new.get(key)]
        for key in keys:
            yield f"{rule}'s {key}: {old.get(key, 'unset')} → {new.get(key, 'unset')}"
    if reason.code_changed or (change and not keys):
        yield f"{rule}'s code has changed"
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
