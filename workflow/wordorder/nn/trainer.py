"""One training loop for every task.

A model's `forward` takes a batch and returns sums over the symbols of its `target`: always
`loss`, and `accuracy` where the task has one, which then decides the best checkpoint.
"""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from wordorder.errors import UserError
from wordorder.nn.batches import endless, group, load_batch
from wordorder.nn.checkpoints import Progress, Weights, load_progress, save_progress
from wordorder.nn.device import device_of, inference, mixed_precision
from wordorder.nn.examples import Examples, Indices
from wordorder.nn.settings import Training

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_REPORTS = 30
SECONDS_BETWEEN_CHECKPOINTS = 300


def best_validation(history: Sequence[dict[str, float]]) -> int:
    """Return the index of the row with the highest dev accuracy, or else the lowest dev loss."""
    merits = [row.get("dev_accuracy", -row["dev_loss"]) for row in history]
    return merits.index(max(merits))


class Trainer:
    """Trains the parameters that require gradients, and resumes from `checkpoint` if it exists."""

    def __init__(
        self, model: nn.Module, train: Examples, dev: Examples, plan: Training, checkpoint: Path
    ) -> None:
        self.model, self.train, self.dev, self.plan = model, train, dev, plan
        self.checkpoint = checkpoint
        self.device = device_of(model)
        self.parameters = {name: p for name, p in model.named_parameters() if p.requires_grad}
        matrices = [p for p in self.parameters.values() if p.dim() > 1]
        vectors = [p for p in self.parameters.values() if p.dim() <= 1]
        self.optimiser = torch.optim.AdamW(
            [{"params": matrices}, {"params": vectors, "weight_decay": 0.0}],
            betas=(0.9, 0.98),
            eps=1e-9,
            weight_decay=plan.weight_decay,
            fused=True,
        )
        self.progress = load_progress(checkpoint)
        # The loss adds up on the device: reading it at each step would stall a GPU.
        self.loss = torch.tensor(self.progress.loss, device=self.device)

    def run(self) -> list[dict[str, float]]:
        """Leave the model with its best (or averaged) weights, and return the validations."""
        if self.progress.finished:
            logger.info("Trained before, on the same data and settings: reusing the weights")
        else:
            self._loop()
            kept = self.progress.kept
            final = {name: torch.stack([w[name] for w in kept]).mean(0) for name in kept[0]}
            self.progress = Progress(
                self.progress.step, final, history=self.progress.history, finished=True
            )
            save_progress(self.checkpoint, self.progress)
        self.model.load_state_dict(self.progress.weights, strict=False)
        return self.progress.history

    def _loop(self) -> None:
        plan, progress = self.plan, self.progress
        if progress.step:
            logger.info("Resuming after step %d", progress.step)
            self.model.load_state_dict(progress.weights, strict=False)
            self.optimiser.load_state_dict(progress.optimiser)
        seen = progress.step * plan.accumulate
        batches = endless(self.train.sizes, plan.batch_size, plan.batch_unit, plan.seed, seen)
        self.model.train()
        reported = saved = time.monotonic()
        began = saved - progress.seconds
        while progress.step < plan.steps and not self._stalled():
            progress.step += 1
            self._update([next(batches) for _ in range(plan.accumulate)])
            now = time.monotonic()
            progress.seconds = now - began
            due = progress.step % plan.validate_every == 0 or progress.step == plan.steps
            if due or now - reported > SECONDS_BETWEEN_REPORTS:
                self._check()
                self._report()
                reported = now
            if due:
                self._validate()
            if due or now - saved > SECONDS_BETWEEN_CHECKPOINTS:
                self._save()
                saved = now

    def _update(self, batches: list[Indices]) -> None:
        symbols = sum(int(self.train.lengths["target"][batch].sum()) for batch in batches)
        for number, batch in enumerate(batches):
            # Dropout depends on the place in the run alone, so a resumed run repeats it exactly.
            entropy = np.random.SeedSequence([self.plan.seed, self.progress.step, number])
            torch.manual_seed(int(entropy.generate_state(1)[0]))
            with mixed_precision(self.device):
                loss = self.model(load_batch(self.train, batch, self.device))["loss"] / symbols
            loss.backward()
            self.loss += loss.detach()
            self.progress.tokens += int(self.train.sizes[batch].sum())
        if self.plan.clip:
            nn.utils.clip_grad_norm_(self.parameters.values(), self.plan.clip, foreach=True)
        for parameter_group in self.optimiser.param_groups:
            parameter_group["lr"] = self.plan.rate(self.progress.step)
        self.optimiser.step()
        self.optimiser.zero_grad()

    def _mean_loss(self) -> float:
        history = self.progress.history
        return float(self.loss) / (self.progress.step - (history[-1]["step"] if history else 0))

    def _stalled(self) -> bool:
        history, patience = self.progress.history, self.plan.patience
        return bool(patience and history) and len(history) - best_validation(history) > patience

    def _check(self) -> None:
        weights_are_finite = all(p.isfinite().all() for p in self.parameters.values())
        if not (math.isfinite(self.loss) and weights_are_finite):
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
        sums: dict[str, Tensor] = defaultdict(lambda: torch.zeros((), device=self.device))
        with inference(self.model):
            for batch in group(self.dev.sizes, plan.batch_size, plan.batch_unit):
                for name, value in self.model(load_batch(self.dev, batch, self.device)).items():
                    sums[name] += value
        symbols = int(self.dev.lengths["target"].sum())
        dev = {f"dev_{name}": float(value) / symbols for name, value in sums.items()}
        logger.info(", ".join(f"{name} {value:.4f}" for name, value in dev.items()))
        effort = {"step": progress.step, "tokens": progress.tokens, "seconds": progress.seconds}
        progress.history.append({**effort, "loss": self._mean_loss(), **dev})
        self.loss.zero_()
        if plan.average > 1 or best_validation(progress.history) == len(progress.history) - 1:
            progress.kept = [*progress.kept, self._weights()][-plan.average :]

    def _weights(self) -> Weights:
        return {name: p.detach().to("cpu", copy=True) for name, p in self.parameters.items()}

    def _save(self) -> None:
        self._check()
        self.progress.weights = self._weights()
        self.progress.optimiser = self.optimiser.state_dict()
        self.progress.loss = float(self.loss)
        save_progress(self.checkpoint, self.progress)
