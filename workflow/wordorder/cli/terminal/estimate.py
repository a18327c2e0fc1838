"""A rough time for a plan: the kind that tells minutes from hours and days.

The CPU's rates are fitted to the trainings of the sizes `demo` and `small`. The GPU's follow the
targets in docs/performance.md.
"""

from collections.abc import Mapping, Sequence

from wordorder.cli.plan import PlannedJob
from wordorder.cli.terminal.machine import Machine
from wordorder.config.models import Model

JOB_SECONDS = 2.0
"""Of any job on a small corpus, where most of it goes on starting."""
TORCH_SECONDS = 2.0
CLUSTER_SECONDS = 20.0
TOKENS_PER_SENTENCE = 25
BRIEF_SECONDS = 60
CHECKPOINT_WEIGHTS = 10e6
"""Probing a frozen checkpoint like BERT takes about as long as training so many weights."""


def training_seconds(model: Model, threads: int, gpus: int, on_checkpoint: bool = False) -> float:
    tokens = model.batch_size * (TOKENS_PER_SENTENCE if model.batch_unit == "sentences" else 1)
    own = model.layers * (4 * model.width**2 + 2 * model.width * model.feed_forward)
    weights = CHECKPOINT_WEIGHTS if on_checkpoint else own
    # A model with a search has a decoder and an output layer too.
    work = tokens * (1.5 if model.beam else 0.5)
    if gpus:
        batch = max(0.005, work * weights * 1.2e-13 / gpus)
    else:
        batch = work * (20e-6 + weights * 0.6e-9) / threads
    return model.steps * model.accumulate * batch


def is_brief(model: Model, on_checkpoint: bool = False) -> bool:
    """Tell whether one core trains a model about as soon as a GPU would be free and ready."""
    return training_seconds(model, 1, 0, on_checkpoint) <= BRIEF_SECONDS


def trains(job: PlannedJob) -> bool:
    return bool(job.training and job.training.certain)


def _threads(job: PlannedJob, machine: Machine) -> int:
    return max(1, job.threads if machine.executor else min(job.threads, machine.cores))


def _gpus(machine: Machine) -> int:
    """Count the GPUs that one training takes."""
    if not machine.on_gpu:
        return 0
    return (
        machine.gpus_asked if machine.executor else min(machine.gpus_asked, len(machine.gpus)) or 1
    )


def job_seconds(job: PlannedJob, machine: Machine) -> float:
    seconds = JOB_SECONDS + (CLUSTER_SECONDS if machine.executor else 0)
    if training := job.training:
        seconds += TORCH_SECONDS
        if training.certain:
            threads, gpus = _threads(job, machine), _gpus(machine) if job.takes_gpu else 0
            seconds += training_seconds(training.model, threads, gpus, training.on_checkpoint)
    return seconds


def total_seconds(
    jobs: Sequence[PlannedJob], seconds: Mapping[int, float], machine: Machine
) -> float:
    """Return the longest of three bounds: the longest chain, the cores' work and the GPUs'."""
    ends: dict[int, float] = {}
    for job in jobs:
        ends[job.id] = seconds[job.id] + max((ends.get(i, 0) for i in job.after), default=0)
    work = sum(seconds[j.id] * (1 if machine.executor else _threads(j, machine)) for j in jobs)
    bounds = [*ends.values(), work / machine.cores]
    if machine.on_gpu and not machine.executor:
        at_once = len(machine.gpus) // _gpus(machine)
        bounds.append(sum(seconds[job.id] for job in jobs if job.takes_gpu) / at_once)
    return max(bounds)
