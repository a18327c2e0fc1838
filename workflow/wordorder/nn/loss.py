"""The output layer and cross-entropy, together so that they can be fused.

Shapes: N positions, D the width, V the vocabulary.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from wordorder.text.vocabulary import PAD


class _FusedCrossEntropy(torch.autograd.Function):
    """Overwrites the logits [N, V] with their gradient. torch's own allocates four such arrays."""

    @staticmethod
    def forward(
        context: Any, states: Tensor, embedding: Tensor, target: Tensor, smoothing: float
    ) -> Tensor:
        buffer, target = states @ embedding.T, target[:, None]
        buffer -= buffer.amax(1, keepdim=True)
        wanted = (1 - smoothing) * buffer.gather(1, target)
        if smoothing:
            wanted += smoothing * buffer.mean(1, keepdim=True)
        totals = buffer.exp_().sum(1, keepdim=True)
        # Rows stay unnormalised: `backward` divides the smaller [N, D] arrays by the totals.
        buffer.scatter_add_(1, target, (smoothing - 1) * totals)
        if smoothing:
            buffer -= smoothing / buffer.size(1) * totals
        context.save_for_backward(states, embedding, buffer, totals)
        return (totals.log() - wanted)[:, 0]

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        states, embedding, buffer, totals = context.saved_tensors
        scale = gradients[0][:, None] / totals
        return scale * (buffer @ embedding), buffer.T @ (scale * states), None, None


class Loss(nn.Module):
    compilable = True

    def __init__(self, label_smoothing: float) -> None:
        super().__init__()
        self.label_smoothing = label_smoothing

    def forward(self, states: Tensor, embedding: Tensor, target: Tensor) -> Tensor:
        """Return the summed loss of each row of `target`, given a state for each position."""
        smoothing = self.label_smoothing if self.training else 0.0
        states, symbols = states.flatten(0, 1), target.flatten()
        if states.is_cuda or torch.compiler.is_compiling():
            logits = functional.linear(states, embedding)
            losses = functional.cross_entropy(
                logits, symbols, reduction="none", label_smoothing=smoothing
            )
        else:
            losses = _FusedCrossEntropy.apply(states, embedding, symbols, smoothing)
        return (losses.view_as(target) * (target != PAD)).sum(1)
