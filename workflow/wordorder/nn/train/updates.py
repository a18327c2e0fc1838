"""The plain way to update a model: eager PyTorch, with DDP in a process group."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from wordorder.nn.batches import Batch, bucketed, load_batch
from wordorder.nn.dataset import Examples, Indices
from wordorder.nn.device import device_of, mixed_precision, seed_dropout
from wordorder.nn.train import distributed
from wordorder.nn.train.muon import Muon
from wordorder.nn.train.optimiser import AdamW
from wordorder.nn.train.schedule import Training


class Updater:
    """Updates the parameters that require gradients, and adds each update's loss to `loss`."""

    def __init__(
        self, model: nn.Module, examples: Examples, plan: Training, buckets: int | None = None
    ) -> None:
        self.model, self.examples, self.plan = model, examples, plan
        self.sizes = bucketed(examples.sizes, buckets) if buckets else examples.sizes
        """The sizes by which to group the examples."""
        self.device = device_of(model)
        self.parameters = {name: p for name, p in model.named_parameters() if p.requires_grad}
        # The loss adds up on the device: reading it at each step would stall a GPU.
        self.loss = torch.zeros((), device=self.device)
        self._pending = torch.zeros_like(self.loss)
        self.optimiser = (
            Muon(model, plan.weight_decay)
            if plan.optimizer == "muon"
            else AdamW(self.parameters.values(), plan.weight_decay)
        )
        self._runner = self._prepare()

    def _prepare(self) -> nn.Module:
        """Return the module that runs the forward pass."""
        return DistributedDataParallel(self.model) if distributed.size() > 1 else self.model

    def paused(self) -> AbstractContextManager[object]:
        """Return the context in which the model may run on batches of any shape."""
        return nullcontext()

    def update(self, step: int, batches: Sequence[Indices]) -> None:
        symbols = sum(int(self.examples.lengths["target"][batch].sum()) for batch in batches)
        # Gradients are averaged over the process group, and we want their sum.
        self._gradients(step, batches, distributed.size() / symbols)
        self.loss += distributed.total(self._pending) / distributed.size()
        self._pending.zero_()
        self._descend(self.plan.rate(step))

    def _gradients(self, step: int, batches: Sequence[Indices], weight: float) -> None:
        work = distributed.share(batches)
        for number, (batch, ours) in enumerate(work):
            # Dropout depends on the place in the run alone, so a resumed run repeats it exactly.
            place = [self.plan.seed, step, number * distributed.size() + distributed.rank()]
            seed_dropout(int(np.random.SeedSequence(place).generate_state(1)[0]), self.device)
            early = isinstance(self._runner, DistributedDataParallel) and number < len(work) - 1
            with self._runner.no_sync() if early else nullcontext():  # type: ignore[operator]
                self._learn(batch, ours, weight)

    def _learn(self, batch: Indices, ours: Indices, weight: float) -> None:
        self._backward(load_batch(self.examples, ours, self.device, weight))

    def _backward(self, batch: Batch) -> None:
        with mixed_precision(self.device):
            loss: Tensor = (self._runner(batch)["loss"] * batch["weight"]).sum()
        loss.backward()
        self._pending += loss.detach()

    def _descend(self, rate: float) -> None:
        self._step(rate)
        for parameter in self.parameters.values():
            parameter.grad = None

    def _step(self, rate: float | Tensor) -> None:
        if self.plan.clip:
            nn.utils.clip_grad_norm_(self.parameters.values(), self.plan.clip, foreach=True)
        self.optimiser.step(rate)
