"""What a run says first and last: its plan, what it would train again, and where to look.

Plain Snakemake prints some of this too, so it does without rich.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from wordorder.runner.agenda import Agenda
from wordorder.util.files import read_table
from wordorder.util.gpus import visible_gpus
from wordorder.util.parallel import available_cores


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def some(items: Sequence[str], most: int) -> str:
    rest = f"; and {len(items) - most} more" if len(items) > most else ""
    return "; ".join(items[:most]) + rest


def near(path: Path, here: Path | None) -> str:
    """Give a path from the folder in which the user stands, if it lies below that."""
    return str(path.relative_to(here) if here and path.is_relative_to(here) else path)


def _device(agenda: Agenda, options: argparse.Namespace) -> str:
    asked = f"; a training asks for {count(agenda.gpus, 'GPU')}" if agenda.gpus else ""
    if options.executor not in (None, "local", "dryrun"):
        return f"{options.executor}, {count(options.jobs or 1, 'job')} at a time{asked}"
    gpus = ", ".join(f"{number} × {name}" for name, number in Counter(visible_gpus()).items())
    cores = count(min(options.cores or 1, available_cores()), "CPU core")
    return f"{cores}; this machine shows {gpus or 'no GPU'}{asked}"


def overview(agenda: Agenda, options: argparse.Namespace) -> dict[str, str]:
    study = agenda.study
    seeds = f", {len(study.seeds)} seeds" if len(study.seeds) > 1 else ""
    studies = [f"{name} ({', '.join(part.corpora)})" for name, part in study.studies.items()]
    if study.gold:
        studies.append(f"alignment ({', '.join(study.gold)})")
    # Stages overlap, so they are listed in the order in which they end.
    stages = reversed(Counter(job.stage for job in reversed(agenda.jobs)).items())
    return {
        "Config": f"{study.name}, size {study.size}{seeds}",
        "Studies": ", ".join(studies) or "none",
        "Jobs": f"{len(agenda.jobs):,}: " + ", ".join(f"{name} {n}" for name, n in stages),
        "Trainings": _trainings(agenda),
        "Device": _device(agenda, options),
    }


def _trainings(agenda: Agenda) -> str:
    trainings = [job.training for job in agenda.jobs if job.training]
    steps = sum(training.steps for training in trainings if training.certain)
    kinds = Counter(
        "new" if t.changes is None else "again" if t.changes else "only if the data differs"
        for t in sorted(trainings, key=lambda t: (t.changes is not None, not t.changes))
    )
    words = ", ".join(f"{number} {kind}" for kind, number in kinds.items()) or "none"
    return f"{words}; up to {count(steps, 'step')} in all" if steps else words


def retraining(agenda: Agenda, dry: bool) -> list[str]:
    certain, possible = defaultdict(list), defaultdict(list)
    for job in agenda.jobs:
        if (training := job.training) and training.changes is not None:
            if training.changes:
                certain["; ".join(training.changes)].append(training.title)
            else:
                possible[some(training.causes, 3)].append(training.title)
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


def where_to_look(agenda: Agenda, here: Path | None, command: str) -> list[str]:
    """Name the report only if it is up to date, and otherwise the command that makes it."""
    table = agenda.results / "scores.tsv"
    scores = [f"Scores: {near(table, here)}"] if table.exists() and read_table(table) else []
    if agenda.with_report:
        return [*scores, f"Report: {near(agenda.results / 'report.html', here)}"]
    results = scores or [f"Results: {near(agenda.results, here)}"]
    return [*results, f"For the report, run {command}"]
