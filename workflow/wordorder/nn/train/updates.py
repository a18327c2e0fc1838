"""Update a model in eager PyTorch, with fused AdamW or Muon (Jordan et al., 2024), and DDP.

`torch.optim.AdamW` imports the compiler, which would add 1.3 seconds to every job. It also
makes its state only at the first step, and the captured step needs that state before.

`torch.optim.Muon` takes one matrix at a time, and always in bf16, which is slow on most CPUs.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel
from torch.optim.adamw import adamw

from wordorder.nn.batches import Batch, Training, bucketed, load_batch
from wordorder.nn.dataset import Examples, Indices
from wordorder.nn.device import device_of, mixed_precision, seed_dropout
from wordorder.nn.train import ranks

BETAS, EPSILON = (0.9, 0.98), 1e-9
MOMENTUM, NEWTON_SCHULZ_STEPS = 0.95, 5
_COEFFICIENTS = 3.4445, -4.775, 2.0315
_MIN_MUON_WIDTH = 8
"""A narrower matrix is an output layer, and left to AdamW."""


class AdamW:
    """Decays matrices only. Its state has the layout of `torch.optim.AdamW`'s with two groups."""

    def __init__(self, parameters: Iterable[nn.Parameter], weight_decay: float) -> None:
        self._parameters = sorted(parameters, key=lambda p: p.dim() <= 1)
        self._weight_decay = weight_decay
        self._state = [
            {
                "step": p.new_zeros((), dtype=torch.float32),
                "exp_avg": torch.zeros_like(p),
                "exp_avg_sq": torch.zeros_like(p),
            }
            for p in self._parameters
        ]

    def tensors(self) -> list[Tensor]:
        return [tensor for state in self._state for tensor in state.values()]

    def state_dict(self) -> dict[str, Any]:
        return {"state": dict(enumerate(self._state))}

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        for number, state in saved["state"].items():
            for name, tensor in state.items():
                self._state[number][name].copy_(tensor)

    @torch.no_grad()
    def step(self, rate: float | Tensor) -> None:
        """Update the parameters that have gradients. A CUDA graph needs the rate as a tensor."""
        for is_matrix, decay in (True, self._weight_decay), (False, 0.0):
            group = [
                (p, p.grad, state["exp_avg"], state["exp_avg_sq"], state["step"])
                for p, state in zip(self._parameters, self._state, strict=True)
                if p.grad is not None and (p.dim() > 1) == is_matrix
            ]
            if group:
                weights, gradients, means, squares, steps = map(list, zip(*group, strict=True))
                adamw(
                    weights,
                    gradients,
                    means,
                    squares,
                    [],
                    steps,
                    fused=True,
                    capturable=isinstance(rate, Tensor) and rate.is_cuda,
                    amsgrad=False,
                    maximize=False,
                    beta1=BETAS[0],
                    beta2=BETAS[1],
                    eps=EPSILON,
                    lr=rate,
                    weight_decay=decay,
                )


def orthogonalise(matrices: Tensor) -> Tensor:
    """Bring the singular values of each of these matrices [N, R, C] near to 1."""
    if matrices.size(1) > matrices.size(2):
        return orthogonalise(matrices.mT).mT
    a, b, c = _COEFFICIENTS
    x = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    with mixed_precision(x.device):
        for _ in range(NEWTON_SCHULZ_STEPS):
            gram = x @ x.mT
            x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.float()


class Muon:
    """Takes the matrices of linear and recurrent layers. AdamW takes embeddings and all else."""

    def __init__(self, model: nn.Module, weight_decay: float) -> None:
        layers = (each for each in model.modules() if isinstance(each, nn.Linear | nn.RNNBase))
        own = {p for layer in layers for p in layer.parameters()}
        groups: defaultdict[torch.Size, list[nn.Parameter]] = defaultdict(list)
        rest: list[nn.Parameter] = []
        for p in filter(lambda p: p.requires_grad, model.parameters()):
            is_hidden = p in own and p.dim() == 2 and min(p.shape) >= _MIN_MUON_WIDTH
            (groups[p.shape] if is_hidden else rest).append(p)
        self._groups, self._weight_decay = list(groups.values()), weight_decay
        self._momenta = [group[0].new_zeros(len(group), *shape) for shape, group in groups.items()]
        self._adamw = AdamW(rest, weight_decay)

    def tensors(self) -> list[Tensor]:
        return [*self._momenta, *self._adamw.tensors()]

    def state_dict(self) -> dict[str, Any]:
        return self._adamw.state_dict() | {"momenta": self._momenta}

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        self._adamw.load_state_dict(saved)
        for momentum, value in zip(self._momenta, saved["momenta"], strict=True):
            momentum.copy_(value)

    @torch.no_grad()
    def step(self, rate: float | Tensor) -> None:
        self._adamw.step(rate)
        for group, momentum in zip(self._groups, self._momenta, strict=True):
            gradient = torch.stack([p * 0 if p.grad is None else p.grad for p in group])
            momentum.lerp_(gradient, 1 - MOMENTUM)
            _, rows, columns = gradient.shape
            nesterov = gradient.lerp_(momentum, MOMENTUM)
            updates = orthogonalise(nesterov) * (rate * max(1, rows / columns) ** 0.5)
            for p, update in zip(group, updates, strict=True):
                p.mul_(1 - rate * self._weight_decay).sub_(update)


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
        decay, is_muon = plan.weight_decay, plan.optimizer == "muon"
        self.optimiser = Muon(model, decay) if is_muon else AdamW(self.parameters.values(), decay)
        self._runner = self._prepare()

    def _prepare(self) -> nn.Module:
        """Return the module that runs the forward pass."""
        return DistributedDataParallel(self.model) if ranks.size() > 1 else self.model

    def paused(self) -> AbstractContextManager[object]:
        """Return the context in which the model may run on batches of any shape."""
        return nullcontext()

    def update(self, step: int, batches: Sequence[Indices]) -> None:
        symbols = sum(int(self.examples.lengths["target"][batch].sum()) for batch in batches)
        # Gradients are averaged over the process group, and we want their sum.
        self._gradients(step, batches, ranks.size() / symbols)
        self.loss += ranks.total(self._pending) / ranks.size()
        self._pending.zero_()
        self._descend(self.plan.rate(step))

    def _gradients(self, step: int, batches: Sequence[Indices], weight: float) -> None:
        work = ranks.share(batches)
        for number, (batch, ours) in enumerate(work):
            # Dropout depends on the place in the run alone, so a resumed run repeats it exactly.
            place = [self.plan.seed, step, number * ranks.size() + ranks.rank()]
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
