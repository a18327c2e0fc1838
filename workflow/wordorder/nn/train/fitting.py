"""A training job from end to end: examples in, model folder out."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import nn

from wordorder.nn.dataset import Examples
from wordorder.nn.device import own_devices
from wordorder.nn.folder import save_model
from wordorder.nn.settings import Training
from wordorder.nn.train.checkpoints import resume_file
from wordorder.nn.train.distributed import run_distributed
from wordorder.nn.train.trainer import Trainer, best_validation, usual_updater
from wordorder.util.files import PathLike


@dataclass(frozen=True)
class Fit:
    train: PathLike
    dev: PathLike
    settings: Mapping[str, Any]
    """The model's section of the config, with the seed."""
    folder: PathLike
    code: str = ""
    """Identifies the training code, so that a checkpoint is never resumed by other code."""
    gpus: int = 1
    capture: bool = True

    @property
    def checkpoints(self) -> Path:
        """The resume state lies beside the model, whose folder Snakemake deletes at each try."""
        return Path(self.folder).parent / "checkpoints" / Path(self.folder).name


def train_on(
    build: Callable[[], nn.Module], job: Fit, checkpoint: Path, device: torch.device
) -> tuple[nn.Module, list[dict[str, float]]]:
    """Do one process's part of a training, and return the model and its validations."""
    plan = Training.pick(job.settings)
    torch.manual_seed(plan.seed)
    model = build().to(device)
    updater = usual_updater(model, Examples(job.train), plan, job.capture)
    return model, Trainer(updater, Examples(job.dev), checkpoint).run()


def fit(
    build: Callable[[], nn.Module],
    job: Fit,
    description: Mapping[str, Any],
    texts: Mapping[str, PathLike],
) -> None:
    """Train a model, unless it has been before, and save it.

    `build` must be picklable. `description` goes into the folder, and must hold all that `build`
    depends on.
    """
    description = {**description, "training": asdict(Training.pick(job.settings))}
    identity = [description, Examples(job.train).digest(), Examples(job.dev).digest(), job.code]
    with resume_file(job.checkpoints, identity) as checkpoint, own_devices(job.gpus) as devices:
        model, history = run_distributed(partial(train_on, build, job, checkpoint), devices)
    outcome = {
        "parameters": sum(p.numel() for p in model.parameters()),
        "best_step": history[best_validation(history)]["step"],
        "last_step": history[-1]["step"],
    }
    save_model(job.folder, model, description | outcome, history, texts)
