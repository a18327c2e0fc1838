"""What a run says first and last: its plan, what it would train again, and the main scores.

Plain Snakemake prints some of this too, so it does without rich.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import metadata
from operator import itemgetter
from pathlib import Path

from wordorder.metrics.labels import LABEL
from wordorder.report.comparisons import headlines
from wordorder.report.results import Results, Row, Rows
from wordorder.runner.agenda import Agenda
from wordorder.util.files import read_table
from wordorder.util.gpus import visible_gpus
from wordorder.util.parallel import available_cores


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def some(items: Sequence[str], most: int) -> str:
    rest = f"; and {len(items) - most} more" if len(items) > most else ""
    return "; ".join(items[:most]) + rest


def clock(seconds: float) -> str:
    minutes, seconds = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def roughly(seconds: float) -> str:
    """Word a guess, with no more digits than it deserves."""
    if seconds < 50:
        return "under a minute"
    for unit, size in ("day", 86400), ("hour", 3600), ("minute", 60):
        if seconds >= 1.5 * size:
            number = round(seconds / size)
            return f"about {count(number if number < 15 else 5 * round(number / 5), unit)}"
    return "about a minute"


def near(path: Path, here: Path | None) -> str:
    """Give a path from the folder in which the user stands, if it lies below that."""
    return str(path.relative_to(here) if here and path.is_relative_to(here) else path)


@dataclass(frozen=True)
class Machine:
    cores: int
    """On a cluster, the number of jobs at a time."""
    gpus: list[str] = field(default_factory=list)
    cpu_torch: bool = False
    """Whether the installed torch was built without CUDA."""
    executor: str | None = None
    """None for this machine."""

    def describe(self, gpus_asked: int) -> str:
        if self.executor:
            gpus = count(gpus_asked, "GPU") if gpus_asked else "no GPU"
            jobs = count(self.cores, "job")
            return f"{self.executor}, {jobs} at a time; a training asks for {gpus}"
        gpus = ", ".join(f"{number} × {name}" for name, number in Counter(self.gpus).items())
        unusable = ", but torch is built for the CPU alone" if gpus and self.cpu_torch else ""
        return f"{count(self.cores, 'CPU core')}; this machine shows {gpus or 'no GPU'}{unusable}"


def machine_for(options: argparse.Namespace) -> Machine:
    """Read Snakemake's parsed options. Under conda, the jobs have a torch of their own."""
    if options.executor not in (None, "local", "dryrun"):
        return Machine(options.jobs or 1, executor=options.executor)
    cpu_torch = False
    with suppress(metadata.PackageNotFoundError):
        own_torch = not options.software_deployment_method
        cpu_torch = own_torch and metadata.version("torch").endswith("+cpu")
    return Machine(min(options.cores or 1, available_cores()), visible_gpus(), cpu_torch)


def overview(agenda: Agenda, machine: Machine) -> dict[str, str]:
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
        "Device": _device(agenda, machine),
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


def _device(agenda: Agenda, machine: Machine) -> str:
    trainings = [job for job in agenda.jobs if job.training]
    idle = machine.gpus and trainings and not any(job.takes_gpu for job in trainings)
    described = machine.describe(agenda.study.resources.gpus if agenda.study.resources else 0)
    return described + ("; these trainings are brief, and use the CPU" if idle else "")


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


def _scores(agenda: Agenda) -> Sequence[Row]:
    scores = agenda.results / "scores.tsv"
    return read_table(scores) if scores.exists() else []


def headline_scores(agenda: Agenda) -> list[str]:
    """A table may be left from another config, so only what scores.tsv has too counts."""
    label = itemgetter(*LABEL)
    current = set(map(label, _scores(agenda)))
    folder = agenda.results / "tables"
    found = Results.load(
        agenda.study, [*folder.glob("*-scores.tsv"), *folder.glob("wrd-layerwise.tsv")]
    )
    tables = {
        name: Rows(row for row in rows if label(row) in current)
        for name, rows in found.tables.items()
    }
    return headlines(Results(agenda.study, tables))


def where_to_look(agenda: Agenda, here: Path | None, command: str) -> list[str]:
    """Name the report only if it is up to date, and otherwise the command that makes it."""
    scores = [f"Scores: {near(agenda.results / 'scores.tsv', here)}"] if _scores(agenda) else []
    if agenda.with_report:
        return [*scores, f"Report: {near(agenda.results / 'report.html', here)}"]
    return [
        *(scores or [f"Results: {near(agenda.results, here)}"]),
        f"For the report, run {command}",
    ]
