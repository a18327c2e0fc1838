"""What a run opens with, and all that a dry run shows: the plan, in one screen."""

from collections import Counter

from wordorder.runner.agenda import Agenda
from wordorder.runner.terminal.machine import Machine
from wordorder.runner.terminal.words import count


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
