"""Fused AdamW, through torch's function.

`torch.optim.AdamW` imports the compiler, which costs each job time (docs/architecture.md). It also
makes its state only at the first step, and the captured step needs that state before.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

BETAS, EPSILON = (0.9, 0.98), 1e-9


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
