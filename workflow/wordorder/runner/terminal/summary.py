"""What a run says first and last: its plan, what it would train again, and where to look.

Plain Snakemake prints some of this too, so it does without rich.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from wordorder.runner.run_plan import RunPlan
from wordorder.util.files import read_table
from wordorder.util.gpus import visible_gpus
from wordorder.util.parallel import available_cores


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def abridge(items: Sequence[str], limit: int) -> str:
    rest = f"; and {len(items) - limit} more" if len(items) > limit else ""
    return "; ".join(items[:limit]) + rest


def relative(path: Path, here: Path | None) -> str:
    """Give a path from the folder in which the user stands, if it lies below that."""
    return str(path.relative_to(here) if here and path.is_relative_to(here) else path)


def _device(run_plan: RunPlan, options: argparse.Namespace) -> str:
    asked = f"; a training asks for {count(run_plan.gpus, 'GPU')}" if run_plan.gpus else ""
    if options.executor not in (None, "local", "dryrun"):
        return f"{options.executor}, {count(options.jobs or 1, 'job')} at a time{asked}"
    gpus = ", ".join(f"{number} × {name}" for name, number in Counter(visible_gpus()).items())
    cores = count(min(options.cores or 1, available_cores()), "CPU core")
    return f"{cores}; this machine shows {gpus or 'no GPU'}{asked}"


def overview(run_plan: RunPlan, options: argparse.Namespace) -> dict[str, str]:
    study = run_plan.study
    seeds = f", {len(study.seeds)} seeds" if len(study.seeds) > 1 else ""
    studies = [f"{name} ({', '.join(part.corpora)})" for name, part in study.studies.items()]
    if study.gold:
        studies.append(f"alignment ({', '.join(study.gold)})")
    # Stages overlap, so they are listed in the order in which they end.
    stages = reversed(Counter(job.stage for job in reversed(run_plan.jobs)).items())
    return {
        "Config": f"{study.name}, size {study.size}{seeds}",
        "Studies": ", ".join(studies) or "none",
        "Jobs": f"{len(run_plan.jobs):,}: " + ", ".join(f"{name} {n}" for name, n in stages),
        "Trainings": _trainings(run_plan),
        "Device": _device(run_plan, options),
    }


def _trainings(run_plan: RunPlan) -> str:
    trainings = [job.training for job in run_plan.jobs if job.training]
    steps = sum(training.steps for training in trainings if training.certain)
    kinds = Counter(
        "new" if t.changes is None else "again" if t.changes else "only if the data differs"
        for t in sorted(trainings, key=lambda t: (t.changes is not None, not t.changes))
    )
    words = ", ".join(f"{number} {kind}" for kind, number in kinds.items()) or "none"
    return f"{words}; up to {count(steps, 'step')} in all" if steps else words


def retraining(run_plan: RunPlan, dry: bool) -> list[str]:
    certain, possible = defaultdict(list), defaultdict(list)
    for job in run_plan.jobs:
        if (training := job.training) and training.changes is not None:
            if training.changes:
                certain["; ".join(training.changes)].append(training.title)
            else:
                possible[abridge(training.causes, 3)].append(training.title)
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


def result_lines(run_plan: RunPlan, here: Path | None, command: str) -> list[str]:
    """Name the report only if it is up to date, and otherwise the command that makes it."""
    table = run_plan.results / "scores.tsv"
    scores = [f"Scores: {relative(table, here)}"] if table.exists() and read_table(table) else []
    if run_plan.with_report:
        return [*scores, f"Report: {relative(run_plan.results / 'report.html', here)}"]
    results = scores or [f"Results: {relative(run_plan.results, here)}"]
    return [*results, f"For the report, run {command}"]
