"""What a run opens with, and all that a dry run shows: the plan, in one screen."""

from collections import Counter

from wordorder.cli.plan import Plan
from wordorder.cli.terminal.estimate import job_seconds, total_seconds, trains
from wordorder.cli.terminal.machine import Machine
from wordorder.cli.terminal.words import count, roughly


def overview(plan: Plan, machine: Machine) -> dict[str, str]:
    study = plan.study
    seeds = f", {len(study.seeds)} seeds" if len(study.seeds) > 1 else ""
    studies = [f"{name} ({', '.join(part.corpora)})" for name, part in study.studies.items()]
    if study.gold:
        studies.append(f"alignment ({', '.join(study.gold)})")
    # Stages overlap, so they are listed in the order in which they end.
    stages = reversed(Counter(job.stage for job in reversed(plan.jobs)).items())
    return {
        "Config": f"{study.name}, size {study.size}{seeds}",
        "Studies": ", ".join(studies) or "none",
        "Jobs": f"{len(plan.jobs):,}: " + ", ".join(f"{name} {n}" for name, n in stages),
        "Trainings": _trainings(plan),
        "Device": _device(plan, machine),
        "Time": _time(plan, machine),
    }


def _trainings(plan: Plan) -> str:
    trainings = [job.training for job in plan.jobs if job.training]
    steps = sum(training.model.steps for training in trainings if training.certain)
    kinds = Counter(
        "new" if not t.finished else "again" if t.changes else "only if the data differs"
        for t in sorted(trainings, key=lambda t: (t.finished, not t.changes))
    )
    words = ", ".join(f"{number} {kind}" for kind, number in kinds.items()) or "none"
    return f"{words}; up to {count(steps, 'step')} in all" if steps else words


def _device(plan: Plan, machine: Machine) -> str:
    trainings = [job for job in plan.jobs if job.training]
    idle = machine.gpus and trainings and not any(job.takes_gpu for job in trainings)
    return machine.describe() + ("; these trainings are brief, and use the CPU" if idle else "")


def _time(plan: Plan, machine: Machine) -> str:
    seconds = {job.id: job_seconds(job, machine) for job in plan.jobs}
    more = ["a large corpus"]
    if machine.executor:
        more.append("the queue")
    if any(job.training and not trains(job) for job in plan.jobs):
        more.append("data that differs")
    total = total_seconds(plan.jobs, seconds, machine)
    return f"{roughly(total)}, at a guess; {' or '.join(more)} adds to it"
