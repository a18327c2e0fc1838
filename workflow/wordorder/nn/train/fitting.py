"""A training job from end to end: examples in, a network's folder out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import nn

from wordorder.components import Component
from wordorder.nn.dataset import Examples
from wordorder.nn.device import if_memory_runs_out, own_devices
from wordorder.nn.folder import HISTORY, writing_folder
from wordorder.nn.train import distributed
from wordorder.nn.train.checkpoints import resume_file
from wordorder.nn.train.identity import training_code, training_key
from wordorder.nn.train.migration import adopt_checkpoint
from wordorder.nn.train.ranks import run_distributed
from wordorder.nn.train.schedule import Training
from wordorder.nn.train.selection import Best, History, best_validation, bests
from wordorder.nn.train.trainer import usual_trainer
from wordorder.nn.weights import save_weights
from wordorder.util.files import PathLike, write_table

Network = TypeVar("Network", bound=nn.Module)


@dataclass(frozen=True)
class Fit:
    train: PathLike
    dev: PathLike
    plan: Training
    folder: PathLike
    checkpoints: PathLike
    """Outside `folder`, which Snakemake deletes at each try."""
    gpus: int = 1
    capture: bool = True


def smaller_batches(plan: Training, processes: int) -> str:
    """Advise settings that halve what one GPU holds at a time, and keep the size of an update."""
    # Processes that split each batch now would take whole ones then.
    factor = 2 * processes if plan.accumulate % processes else 2
    if plan.batch_size < factor:
        return "Its `batch_size` cannot be lowered, so choose a smaller model or a larger card."
    return (
        f"In this model's section under `models`, lower `batch_size` from {plan.batch_size} to "
        f"{plan.batch_size // factor} and raise `accumulate` from {plan.accumulate} to "
        f"{plan.accumulate * factor}, which keeps the size of an update. Or see with nvidia-smi "
        "whether another program holds the memory."
    )


def _train_or_advise(
    build: Callable[[], Network], job: Fit, checkpoint: Path, device: torch.device
) -> tuple[Network, History]:
    with if_memory_runs_out(smaller_batches(job.plan, distributed.size())):
        return train_on(build, job, checkpoint, device)


def train_on(
    build: Callable[[], Network], job: Fit, checkpoint: Path, device: torch.device
) -> tuple[Network, History]:
    """Do one process's part of a training, and return the model and its validations."""
    torch.manual_seed(job.plan.seed)
    model = build().to(device)
    train, dev = Examples(job.train), Examples(job.dev)
    return model, usual_trainer(model, train, dev, job.plan, checkpoint, job.capture).run()


def fit(
    build: Callable[[], Network],
    job: Fit,
    description: Mapping[str, Any],
    components: Sequence[Component],
    texts: Mapping[str, PathLike],
    examine: Callable[[Network, list[Best]], Mapping[str, Any]] | None = None,
) -> None:
    """Train a network, unless it has been before, and save it.

    Args:
        build: Makes the network. It must be picklable.
        description: With the `components`, all that `build` depends on. It goes into the folder.
        texts: Folders to put beside the weights, each under its name.
        examine: Finds more to say of the trained network, given the choice for each part.
    """
    description = {**description, "training": asdict(job.plan), "code": training_code(components)}
    data = [Examples(job.train).digest(), Examples(job.dev).digest()]
    home = Path(job.checkpoints, training_key(description, data))
    adopt_checkpoint(description, data, home)
    with resume_file(home) as checkpoint, own_devices(job.gpus) as devices:
        model, history = run_distributed(partial(_train_or_advise, build, job, checkpoint), devices)
        outcome = {
            "parameters": sum(p.numel() for p in model.parameters()),
            "best_step": history[best_validation(history)]["step"],
            "last_step": history[-1]["step"],
            **(examine(model, bests(history)) if examine else {}),
        }
    with writing_folder(job.folder, description | outcome, texts) as folder:
        save_weights(model, folder)
        rows = [{name: round(value, 5) for name, value in row.items()} for row in history]
        write_table(folder / HISTORY, list(rows[-1]), rows)
        for component in components:
            component.store(folder)
