"""One pre-norm encoder, whose variants differ in the sequence sublayer alone.

A sequence sublayer maps states [B, S, D] and a mask of the real tokens [B, S] to new states.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from wordorder.nn.layers import Attention, FeedForward, Gru, linear, with_positions
from wordorder.nn.settings import Architecture


class SelfAttention(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.attention = Attention(shape)

    def visible(self, mask: Tensor) -> Tensor:
        return mask[:, None, None, :]

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        return self.attention(states, self.attention.keys_values(states), self.visible(mask))


class DirectionalSelfAttention(SelfAttention):
    """Half of the heads see leftwards, the others rightwards, and all the token itself."""

    def visible(self, mask: Tensor) -> Tensor:
        heads = self.attention.heads
        positions = torch.arange(mask.size(1), device=mask.device)
        offsets = positions - positions[:, None]
        leftwards = torch.arange(heads, device=mask.device)[:, None, None] < heads // 2
        own_side = torch.where(leftwards, offsets < 0, offsets > 0) & super().visible(mask)
        # Padding sees itself too: a row with nothing to see would give NaN.
        return own_side | (offsets == 0)


class Recurrence(nn.Module):
    """Two GRUs of the full width, one each way, joined by a projection."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.rightwards = Gru(shape.width)
        self.leftwards = Gru(shape.width)
        self.output = linear(2 * shape.width, shape.width)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        # Each row is reversed within its own length, so padding comes last in both directions.
        positions = torch.arange(mask.size(1), device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
        index = mirror[..., None].expand_as(states)
        forward = self.rightwards(states)
        backward = self.leftwards(states.gather(1, index))
        return self.output(torch.cat([forward, backward.gather(1, index)], dim=-1))


ENCODERS: dict[str, tuple[Callable[[Architecture], nn.Module], bool]] = {
    "rnn": (Recurrence, False),
    "san": (SelfAttention, True),
    "disan": (DirectionalSelfAttention, True),
    "san-nopos": (SelfAttention, False),
    "disan-nopos": (DirectionalSelfAttention, False),
}
"""Each encoder's sequence sublayer, and whether it gets sinusoidal positions."""


class EncoderLayer(nn.Module):
    def __init__(self, shape: Architecture, sequence: nn.Module) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(shape.width)
        self.sequence = sequence
        self.dropout = nn.Dropout(shape.dropout)
        self.feed_forward = FeedForward(shape)
        self.compilable = isinstance(sequence, SelfAttention)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        states = states + self.dropout(self.sequence(self.norm(states), mask))
        return states + self.feed_forward(states)


class Encoder(nn.Module):
    """Reads embedded tokens [B, S, D], given the mask of the real ones [B, S]."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        sublayer, self.has_positions = ENCODERS[shape.encoder]
        self.dropout = nn.Dropout(shape.dropout)
        self.layers = nn.ModuleList(
            EncoderLayer(shape, sublayer(shape)) for _ in range(shape.layers)
        )
        self.norm = nn.LayerNorm(shape.width)

    def _residuals(self, embedded: Tensor, mask: Tensor) -> list[Tensor]:
        states = [self.dropout(with_positions(embedded) if self.has_positions else embedded)]
        for layer in self.layers:
            states.append(layer(states[-1], mask))
        return states

    def forward(self, embedded: Tensor, mask: Tensor) -> Tensor:
        return self.norm(self._residuals(embedded, mask)[-1])

    def every_layer(self, embedded: Tensor, mask: Tensor) -> list[Tensor]:
        """Return the input (layer 0) and each layer's output, all normalised as the last one is."""
        *inner, last = self._residuals(embedded, mask)
        return [*(functional.layer_norm(x, x.shape[-1:]) for x in inner), self.norm(last)]
