"""Muon (Jordan et al., 2024): each hidden matrix moves along its orthogonalised momentum.

`torch.optim.Muon` takes one matrix at a time, and always in bf16, which is slow on most CPUs.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from wordorder.nn.device import mixed_precision
from wordorder.nn.train.optimiser import AdamW

MOMENTUM, NEWTON_SCHULZ_STEPS = 0.95, 5
_COEFFICIENTS = 3.4445, -4.775, 2.0315
_NARROWEST = 8
"""A narrower matrix is an output layer, and left to AdamW."""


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
            is_hidden = p in own and p.dim() == 2 and min(p.shape) >= _NARROWEST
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
