"""The layers of a Transformer, and the pre-norm encoder whose variants are in `encoders/`.

Shapes: B sentences, S and T positions, H heads, D the width. On a GPU, the trainer compiles each
module that is marked `compilable`.

A sequence sublayer maps states [B, S, D] and a mask [B, S], false at padding, to new states.
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from wordorder.components import ENCODERS, Component
from wordorder.config.models import Architecture
from wordorder.errors import UserError
from wordorder.text.subwords import UNKNOWN

_STATE_DROPOUT = 0.2
_LOG_PERIOD = math.log(10_000)


def linear(inputs: int, outputs: int) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.xavier_uniform_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """Return the position signal [..., D] of each of the positions [...]."""
    steps = torch.arange(0, width, 2, device=positions.device)
    angles = positions[..., None] * (steps * -_LOG_PERIOD / width).exp()
    return torch.cat([angles.sin(), angles.cos()], dim=-1)


def with_positions(states: Tensor, start: int = 0) -> Tensor:
    """Add sinusoidal position signals to states [B, T, D] whose first position is `start`."""
    length, width = states.shape[-2:]
    return states + sinusoids(torch.arange(start, start + length, device=states.device), width)


def offsets(mask: Tensor) -> Tensor:
    """Say how far to the right of each query each key lies [S, S], given a mask [B, S]."""
    positions = torch.arange(mask.size(1), device=mask.device)
    return positions - positions[:, None]


def gather_states(states: Tensor, places: Tensor) -> Tensor:
    """Pick [..., B, W, D] from states [..., B, S, D]. On a CPU, `gather` is far slower."""
    rows = places + states.size(-2) * torch.arange(len(places), device=places.device)[:, None]
    return states.flatten(-3, -2).index_select(-2, rows.flatten()).unflatten(-2, places.shape)


class LearnedPositions(nn.Module):
    """Adds a learnt vector for each position. Those beyond the table share its last."""

    def __init__(self, width: int, length: int = 1024) -> None:
        super().__init__()
        # The variance of a sinusoid, so that both position schemes start at one scale.
        self.table = nn.Parameter(torch.randn(length, width) * 0.5**0.5)

    def forward(self, states: Tensor) -> Tensor:
        positions = torch.arange(states.size(-2), device=states.device)
        return states + self.table[positions.clamp(max=len(self.table) - 1)]


class Embedding(nn.Embedding):
    """Scaled by the root of the width, so that the matrix can be tied to the output layer."""

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=self.embedding_dim**-0.5)

    def forward(self, ids: Tensor) -> Tensor:
        return super().forward(ids) * self.embedding_dim**0.5


class WordDropout(nn.Dropout):
    """Replaces token ids at random with the unknown token's."""

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and self.p):
            return input
        return input.masked_fill(torch.rand_like(input, dtype=torch.float) < self.p, UNKNOWN)


class Projection(nn.Sequential):
    """Takes a frozen encoder's normalised states to the network's width."""

    def __init__(self, states: int, width: int) -> None:
        super().__init__(nn.Dropout(_STATE_DROPOUT), linear(states, width))


class Gru(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.gru = nn.GRU(width, width, batch_first=True)

    def forward(self, inputs: Tensor, before: Tensor | None = None) -> Tensor:
        """Return the state after each input [B, T, D], starting from zeros or `before` [B, D]."""
        # Autocast would have cuDNN use fp16, in which unscaled gradients vanish.
        with torch.autocast(inputs.device.type, enabled=False):
            return self.gru(inputs.float(), None if before is None else before[None])[0]


class Attention(nn.Module):
    def __init__(self, config: Architecture) -> None:
        super().__init__()
        self.heads, self.dropout = config.heads, config.attention_dropout
        self.query = linear(config.width, config.width)
        self.key_value = linear(config.width, 2 * config.width)
        self.output = linear(config.width, config.width)

    def queries(self, states: Tensor) -> Tensor:
        """Project states [B, T, D] to their queries [B, H, T, D/H]."""
        return self.query(states).unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def keys_values(self, states: Tensor) -> Tensor:
        """Project states [B, S, D] to their keys and values [B, 2, H, S, D/H]."""
        return self.key_value(states).unflatten(-1, (2, self.heads, -1)).permute(0, 2, 3, 1, 4)

    def forward(
        self, states: Tensor, memory: Tensor, mask: Tensor | None = None, causal: bool = False
    ) -> Tensor:
        """Attend from states [B, T, D] to the output of `keys_values`."""
        # Split in the order in which they lie in memory, which spares the backward pass a copy.
        keys, values = (each.transpose(1, 2) for each in memory.movedim(3, 1).unbind(2))
        return self.attend(self.queries(states), keys, values, mask, causal)

    def attend(
        self, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, causal: bool = False
    ) -> Tensor:
        """`mask` [B, H, T, S] is a boolean attention mask, or an additive attention bias."""
        mixed = functional.scaled_dot_product_attention(
            query, key, value, mask, self.dropout if self.training else 0.0, causal
        )
        return self.output(mixed.transpose(1, 2).flatten(2))


class FeedForward(nn.Sequential):
    """The position-wise sublayer, with its normalisation and dropout but not its residual."""

    compilable = True

    def __init__(self, config: Architecture) -> None:
        super().__init__(
            nn.LayerNorm(config.width),
            linear(config.width, config.feed_forward),
            nn.ReLU(),
            linear(config.feed_forward, config.width),
            nn.Dropout(config.dropout),
        )

    def forward(self, input: Tensor) -> Tensor:
        # The compiler skips torch's own files, and with them `Sequential.forward`.
        for module in self:
            input = module(input)
        return input


class EncoderLayer(nn.Module):
    def __init__(self, config: Architecture, sequence: nn.Module) -> None:
        super().__init__()
        self.name = config.encoder
        self.norm = nn.LayerNorm(config.width)
        self.sequence = sequence
        self.dropout = nn.Dropout(config.dropout)
        self.feed_forward = FeedForward(config)
        self.compilable = getattr(sequence, "compilable", False)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        mixed = self.sequence(self.norm(states), mask)
        if not isinstance(mixed, Tensor) or mixed.shape != states.shape:
            found = list(mixed.shape) if isinstance(mixed, Tensor) else type(mixed).__name__
            raise ENCODERS.find(self.name).error(
                "Sublayer",
                f"was given states of shape {list(states.shape)}, and returned {found}. "
                "Return one tensor of the same shape.",
            )
        states = states + self.dropout(mixed)
        return states + self.feed_forward(states)


def _positions(encoder: Component, width: int) -> Callable[[Tensor], Tensor]:
    match encoder.get("POSITIONS"):
        case None:
            return nn.Identity()
        case "sinusoid":
            return with_positions
        case "learned":
            return LearnedPositions(width)
        case other:
            raise UserError(
                f"{encoder.path} sets POSITIONS to {other!r}. Choose 'sinusoid' or 'learned', or "
                "leave it out."
            )


class Encoder(nn.Module):
    """Reads embedded tokens [B, S, D], given their mask [B, S]."""

    def __init__(self, config: Architecture) -> None:
        super().__init__()
        encoder = ENCODERS.find(config.encoder)
        sublayer, config = encoder.get("Sublayer"), config.with_options(encoder)
        self.positions = _positions(encoder, config.width)
        self.dropout = nn.Dropout(config.dropout)
        self.layers = nn.ModuleList(
            EncoderLayer(config, sublayer(config)) for _ in range(config.layers)
        )
        self.norm = nn.LayerNorm(config.width)

    def _residuals(self, embedded: Tensor, mask: Tensor) -> list[Tensor]:
        states = [self.dropout(self.positions(embedded))]
        for layer in self.layers:
            states.append(layer(states[-1], mask))
        return states

    def forward(self, embedded: Tensor, mask: Tensor) -> Tensor:
        return self.norm(self._residuals(embedded, mask)[-1])

    def every_layer(self, embedded: Tensor, mask: Tensor) -> list[Tensor]:
        """Return the input (layer 0) and each layer's output, all normalised as the last one is."""
        *inner, last = self._residuals(embedded, mask)
        return [*(functional.layer_norm(x, x.shape[-1:]) for x in inner), self.norm(last)]
