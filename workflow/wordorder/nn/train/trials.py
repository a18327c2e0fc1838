"""What it takes to try a step on a model, compare it with another, and leave no trace."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import torch
from torch import Tensor, nn


class Outcome(NamedTuple):
    loss: float
    gradient_norm: float

    def agrees_with(self, other: "Outcome") -> bool:
        """Allow for bf16, whose 8 bits round differently when operations are fused."""
        same_loss = math.isclose(self.loss, other.loss, rel_tol=0.02)
        return same_loss and math.isclose(self.gradient_norm, other.gradient_norm, rel_tol=0.05)

    def __str__(self) -> str:
        return f"a loss of {self.loss:.4g} and a gradient norm of {self.gradient_norm:.4g}"


def snapshot(tensors: Sequence[Tensor]) -> list[Tensor]:
    return [tensor.detach().to("cpu", copy=True) for tensor in tensors]


@torch.no_grad()
def overwrite(tensors: Sequence[Tensor], values: Sequence[Tensor]) -> None:
    for tensor, value in zip(tensors, values, strict=True):
        tensor.copy_(value)


@contextmanager
def without_dropout(model: nn.Module) -> Iterator[None]:
    """Like `eval`, except that cuDNN gives an RNN's gradients only in training mode."""
    modes = {module: module.training for module in model.modules()}
    rates = {module: module.dropout for module in modes if isinstance(module, nn.RNNBase)}
    model.eval()
    for rnn in rates:
        rnn.training, rnn.dropout = modes[rnn], 0.0
    try:
        yield
    finally:
        for module, mode in modes.items():
            module.training = mode
        for rnn, rate in rates.items():
            rnn.dropout = rate
