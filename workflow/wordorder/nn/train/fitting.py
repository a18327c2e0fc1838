"""A training job from end to end: examples in, a network's folder out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from torch import nn

from wordorder.components import Component
from wordorder.config.migration import adopt_checkpoint
from wordorder.config.training_key import training_code, training_key
from wordorder.nn.batches import Training, load_batch
from wordorder.nn.dataset import Examples
from wordorder.nn.device import explain_out_of_memory, own_devices
from wordorder.nn.folder import HISTORY, writing_folder
from wordorder.nn.train import ranks
from wordorder.nn.train.checkpoints import Weights, resume_file
from wordorder.nn.train.ranks import run_distributed
from wordorder.nn.train.trainer import Best, History, best_validation, bests, make_trainer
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
    states: Sequence[PathLike] = ()
    """A frozen encoder's, for `train` and for `dev`."""


def smaller_batches(plan: Training, processes: int) -> str:
    """Advise settings that halve what one GPU holds at a time, and keep the size of an update."""
    # Processes that split each batch now would take whole ones then.
    factor = 2 * processes if plan.accumulate % processes else 2
    if plan.batch_size < factor:
        return "Its `batch_size` cannot be lowered, so choose a smaller model or a larger GPU."
    return (
        f"In this model's section under `models`, lower `batch_size` from {plan.batch_size} to "
        f"{plan.batch_size // factor} and raise `accumulate` from {plan.accumulate} to "
        f"{plan.accumulate * factor}, which keeps the size of an update. Or see with nvidia-smi "
        "whether another program holds the memory."
    )


def train_on(
    build: Callable[[], nn.Module], job: Fit, checkpoint: Path, device: torch.device
) -> tuple[Weights, History]:
    """Do one process's part of a training, and return the model's state and its validations."""
    with explain_out_of_memory(smaller_batches(job.plan, ranks.size())):
        torch.manual_seed(job.plan.seed)
        model = build().to(device)
        train, dev = Examples(job.train, *job.states[:1]), Examples(job.dev, *job.states[1:])
        history = make_trainer(model, train, dev, job.plan, checkpoint, job.capture).run()
        return model.cpu().state_dict(), history


def _check(component: Component, build: Callable[[], nn.Module], examples: Examples) -> None:
    """Try a user's network on three examples, so that errors point to the user's code."""
    name, rows = component.kind.required[0], np.linspace(0, len(examples) - 1, 3, dtype=np.int64)
    with component.reporting_errors(name):
        outputs = build()(load_batch(examples, rows, torch.device("cpu")))
        loss = outputs.get("loss") if isinstance(outputs, dict) else None
        if not isinstance(loss, torch.Tensor) or loss.shape != rows.shape:
            raise component.error(
                name,
                "must return {'loss': losses}, with one loss for each row of the batch. Sum over "
                "a row's positions, and not over the rows.",
            )
        loss.sum().backward()


def fit(
    build: Callable[[], Network],
    job: Fit,
    description: Mapping[str, Any],
    components: Sequence[Component],
    texts: Mapping[str, PathLike],
    examine: Callable[[Network, list[Best]], Mapping[str, Any]] | None = None,
    unsaved: str | None = None,
) -> None:
    """Train a network, unless it has been before, and save it.

    Args:
        build: Makes the network. It must be picklable.
        description: With the `components`, all that `build` depends on. It goes into the folder.
        texts: Folders to put beside the weights, each under its name.
        examine: Adds to the description, given the network and each part's best validation.
        unsaved: The prefix of the weights not to save, since they are stored elsewhere.
    """
    description = {**description, "training": asdict(job.plan), "code": training_code(components)}
    data = [Examples(job.train).digest(), Examples(job.dev).digest()]
    key = training_key(description, data)
    checkpoint_folder = Path(job.checkpoints, key)
    adopt_checkpoint(description, data, components, checkpoint_folder)
    if users := [component for component in components if not component.is_built_in]:
        _check(users[0], build, Examples(job.train))
    with resume_file(checkpoint_folder) as checkpoint, own_devices(job.gpus) as devices:
        weights, history = run_distributed(partial(train_on, build, job, checkpoint), devices)
        model = build()
        model.load_state_dict(weights)
        outcome = {
            "key": key,
            "parameters": sum(p.numel() for p in model.parameters()),
            "best_step": history[best_validation(history)]["step"],
            "last_step": history[-1]["step"],
            **(examine(model, bests(history)) if examine else {}),
        }
    with writing_folder(job.folder, description | outcome, texts) as folder:
        save_weights(model, folder, unsaved)
        rows = [{name: round(value, 5) for name, value in row.items()} for row in history]
        write_table(folder / HISTORY, list(rows[-1]), rows)
        for component in components:
            component.store(folder)
