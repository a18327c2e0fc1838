"""One training loop for every task.

A model may consist of independent parts, stacked along each trained parameter's first dimension.
It then reports `accuracy_NAME` for each part, in that order, and each part keeps its own best
checkpoint. (Checkpoints of format 1 recorded no parts, and keep one best for all.)

A model's `forward` takes a batch and returns, for each row, sums over the symbols of its `target`:
always `loss`, and `accuracy` where the task has one, which then decides the best checkpoint.
A model with work to do before its first step has a method `before_training`. That takes
the training and dev examples, the plan and a folder, and returns the two sets to use instead.
"""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from wordorder.errors import UserError
from wordorder.nn.batches import Training, batch_stream, group, load_batch
from wordorder.nn.dataset import Examples
from wordorder.nn.device import device_of, inference
from wordorder.nn.train import ranks
from wordorder.nn.train.capture import CapturedUpdater, CudaGraphs
from wordorder.nn.train.checkpoints import Progress, Weights, load_progress, save_progress
from wordorder.nn.train.updates import Updater

logger = logging.getLogger(__name__)

History = Sequence[dict[str, float]]

_PART = "dev_accuracy_"
SECONDS_BETWEEN_REPORTS = 30
SECONDS_BETWEEN_CHECKPOINTS = 300
BUCKETS = 12
"""On a GPU, batches come in this many shapes. Each takes some seconds to compile."""


class Best(NamedTuple):
    row: int
    step: int
    accuracy: float


def _parts(history: History) -> list[str]:
    return [name for name in history[0] if name.startswith(_PART)]


def _first_highest(scores: list[float]) -> int:
    return scores.index(max(scores))


def best_validation(history: History) -> int:
    """Return the index of the row with the highest dev accuracy, or else the lowest dev loss."""
    return _first_highest([row.get("dev_accuracy", -row["dev_loss"]) for row in history])


def bests(history: History) -> list[Best]:
    """Give the validation that is chosen for each part, or for a model that has none."""
    rows = {name: _first_highest([row[name] for row in history]) for name in _parts(history)}
    rows = rows or {"dev_accuracy": best_validation(history)}
    return [Best(n, int(history[n]["step"]), history[n].get(name, 0)) for name, n in rows.items()]


def since_improvement(history: History) -> int:
    """Count the validations since the model, or any part of it, was last at its best."""
    return len(history) - 1 - max(best.row for best in bests(history))


def _mean(kept: Sequence[Weights]) -> Weights:
    return {name: torch.stack([weights[name] for weights in kept]).mean(0) for name in kept[0]}


def keep(progress: Progress, current: Weights, average: int) -> None:
    """Copy what may be needed of the `current` weights, which have just been validated.

    A part's average ends at its best validation, since training goes on for the others' sake.
    """
    latest, by_part = len(progress.history) - 1, bool(_parts(progress.history))
    improved = [part for part, best in enumerate(bests(progress.history)) if best.row == latest]
    if average > 1 or (improved and not by_part):
        copy = {name: x.to("cpu", copy=True) for name, x in current.items()}
        progress.kept = [*progress.kept, copy][-average:]
    if improved and by_part:
        for name, x in (_mean(progress.kept) if average > 1 else current).items():
            if name not in progress.chosen:
                progress.chosen[name] = torch.empty_like(x, device="cpu")
            for part in improved:
                progress.chosen[name][part] = x[part]


def final_weights(progress: Progress) -> Weights:
    return progress.chosen or _mean(progress.kept)


def make_updater(model: nn.Module, train: Examples, plan: Training, capture: bool) -> Updater:
    """Take the fast path on a GPU, unless `capture` is off, and the plain one on a CPU."""
    on_gpu = device_of(model).type == "cuda"
    if on_gpu and capture and getattr(model, "capturable", True):
        return CapturedUpdater(model, train, plan, BUCKETS, CudaGraphs())
    return Updater(model, train, plan, BUCKETS if on_gpu else None)


class Trainer:
    """Runs an updater to the end of its plan, resuming from `checkpoint` if that exists."""

    def __init__(
        self, updater: Updater, dev: Examples, checkpoint: Path, progress: Progress | None = None
    ) -> None:
        self.updater, self.dev, self.checkpoint = updater, dev, checkpoint
        self.model, self.plan, self.loss = updater.model, updater.plan, updater.loss
        self.progress = progress or load_progress(checkpoint)
        self.loss.fill_(self.progress.loss)

    def run(self) -> list[dict[str, float]]:
        """Leave the model with its best (or averaged) weights, and return the validations."""
        if self.progress.finished:
            logger.info("Trained before, on the same data and settings: reusing the weights")
        else:
            self._loop()
            final = final_weights(self.progress) | self._buffers()
            self.progress = replace(
                self.progress, weights=final, optimiser={}, kept=[], chosen={}, finished=True
            )
            self._write()
        self.model.load_state_dict(self.progress.weights, strict=False)
        return self.progress.history

    def _loop(self) -> None:
        plan, progress = self.plan, self.progress
        if progress.step:
            logger.info("Resuming after step %d", progress.step)
            self.model.load_state_dict(progress.weights, strict=False)
            self.updater.optimiser.load_state_dict(progress.optimiser)
        seen = progress.step * plan.accumulate
        batches = batch_stream(
            self.updater.sizes, plan.batch_size, plan.batch_unit, plan.seed, seen
        )
        self.model.train()
        reported = saved = time.monotonic()
        began = saved - progress.seconds
        while not self._over():
            progress.step += 1
            chosen = [next(batches) for _ in range(plan.accumulate)]
            self.updater.update(progress.step, chosen)
            progress.tokens += sum(int(self.updater.examples.sizes[b].sum()) for b in chosen)
            now = time.monotonic()
            progress.seconds = now - began
            due = progress.step % plan.validate_every == 0 or progress.step == plan.steps
            if due or now - reported > SECONDS_BETWEEN_REPORTS:
                self._check()
                self._report()
                reported = now
            if due:
                self._validate()
            if (due or now - saved > SECONDS_BETWEEN_CHECKPOINTS) and not self._over():
                self._save()
                saved = now

    def _mean_loss(self) -> float:
        history = self.progress.history
        return float(self.loss) / (self.progress.step - (history[-1]["step"] if history else 0))

    def _over(self) -> bool:
        history, patience = self.progress.history, self.plan.patience
        stalled = bool(patience and history) and since_improvement(history) >= patience
        return stalled or self.progress.step >= self.plan.steps

    def _check(self) -> None:
        sums = (p.detach().sum() for p in self.updater.parameters.values())
        if not (math.isfinite(self.loss) and all(total.isfinite() for total in sums)):
            raise UserError(
                f"The loss became NaN or infinite by step {self.progress.step:,}. Lower this "
                f"model's learning_rate, or raise its warmup. Any checkpoint in "
                f"{self.checkpoint.parent} is from before that."
            )

    def _report(self) -> None:
        progress = self.progress
        left = progress.seconds / progress.step * (self.plan.steps - progress.step)
        logger.info(
            f"step {progress.step:,}/{self.plan.steps:,}: loss {self._mean_loss():.3f}, "
            f"{progress.tokens / progress.seconds:,.0f} tokens/s, "
            f"{timedelta(seconds=round(left))} left"
        )

    def _validate(self) -> None:
        progress, plan = self.progress, self.plan
        sums: dict[str, Tensor] = defaultdict(lambda: torch.zeros_like(self.loss))
        with self.updater.paused(), inference(self.model):
            for _, ours in ranks.share(group(self.dev.sizes, plan.batch_size, plan.batch_unit)):
                batch = load_batch(self.dev, ours, self.loss.device)
                for name, values in self.model(batch).items():
                    sums[name] += (values * batch["weight"]).sum()
        symbols = int(self.dev.lengths["target"].sum())
        dev = {f"dev_{name}": float(ranks.total(value)) / symbols for name, value in sums.items()}
        shown = (name for name in ("dev_loss", "dev_accuracy") if name in dev)
        logger.info(", ".join(f"{name} {dev[name]:.4f}" for name in shown))
        effort = {"step": progress.step, "tokens": progress.tokens, "seconds": progress.seconds}
        progress.history.append({**effort, "loss": self._mean_loss(), **dev})
        self.loss.zero_()
        keep(progress, self._weights(), plan.average)

    def _weights(self) -> Weights:
        return {name: p.detach() for name, p in self.updater.parameters.items()}

    def _buffers(self) -> Weights:
        """Such as the running statistics of a batch norm in a user's component."""
        return {name: x.to("cpu", copy=True) for name, x in self.model.named_buffers()}

    def _save(self) -> None:
        self._check()
        weights = {name: x.to("cpu", copy=True) for name, x in self._weights().items()}
        self.progress.weights = weights | self._buffers()
        self.progress.optimiser = self.updater.optimiser.state_dict()
        self.progress.loss = float(self.loss)
        self._write()

    def _write(self) -> None:
        if ranks.rank() == 0:
            save_progress(self.checkpoint, self.progress)


def make_trainer(
    model: nn.Module,
    train: Examples,
    dev: Examples,
    plan: Training,
    checkpoint: Path,
    capture: bool = True,
) -> Trainer:
    """Make a trainer. An unfinished model first runs its `before_training`, which is timed."""
    progress, began = load_progress(checkpoint), time.monotonic()
    if (prepare := getattr(model, "before_training", None)) and not progress.finished:
        train, dev = prepare(train, dev, plan, checkpoint.parent)
        progress.seconds += time.monotonic() - began
    return Trainer(make_updater(model, train, plan, capture), dev, checkpoint, progress)
