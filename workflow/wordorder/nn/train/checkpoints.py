"""A training's resume state. It lives beside the model, since Snakemake deletes a job's outputs."""

import logging
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from wordorder.errors import UserError
from wordorder.nn.device import first_free_lock
from wordorder.util.files import replacing

logger = logging.getLogger(__name__)

FORMAT = 2

Weights = dict[str, Tensor]


@dataclass
class Progress:
    """All that a training needs to go on. Its batches and dropout follow from the step."""

    step: int = 0
    weights: Weights = field(default_factory=dict)
    optimiser: dict[str, Any] = field(default_factory=dict)
    history: list[dict[str, float]] = field(default_factory=list)
    """A row for each validation."""
    kept: list[Weights] = field(default_factory=list)
    """The best weights so far, or the last few if they are to be averaged."""
    chosen: Weights = field(default_factory=dict)
    """For a model of several parts: each part's best weights so far."""
    loss: float = 0.0
    """Summed over the steps since the last validation."""
    tokens: int = 0
    seconds: float = 0.0
    finished: bool = False


@contextmanager
def resume_file(folder: Path) -> Iterator[Path]:
    """Lock a training's own folder, and yield its checkpoint."""
    folder.mkdir(parents=True, exist_ok=True)
    with first_free_lock([folder / "lock"]):
        for partial_file in folder.glob(".part*"):
            partial_file.unlink()
        yield folder / "checkpoint.pt"


def _is_intact(path: Path) -> bool:
    """A checkpoint is a zip archive, whose checksums torch does not test."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (zipfile.BadZipFile, EOFError, ValueError):
        return False


def load_progress(path: Path) -> Progress:
    if not path.exists():
        return Progress()
    if not _is_intact(path):
        logger.warning("%s is cut short or damaged, so this training starts afresh.", path)
        return Progress()
    saved = torch.load(path, map_location="cpu", weights_only=True)
    if saved.pop("format") > FORMAT:
        raise UserError(f"{path} was written by a newer wordorder. Upgrade to resume from it.")
    return Progress(**saved)


def save_progress(path: Path, progress: Progress) -> None:
    try:
        with replacing(path) as temporary, temporary.open("wb") as file:
            torch.save({"format": FORMAT, **vars(progress)}, file)
            file.flush()
            os.fsync(file.fileno())
    except (OSError, RuntimeError) as error:  # torch reports a full disk as a RuntimeError
        raise UserError(
            f"Could not write {path}: {error}. If the disk is full, free some space and rerun: "
            "the previous checkpoint is intact."
        ) from error
