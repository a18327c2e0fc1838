"""One pre-norm encoder. Its variants, in `encoders/`, differ in the sequence sublayer alone.

A sequence sublayer maps states [B, S, D] and a mask [B, S], false at padding, to new states.
"""

from collections.abc import Callable

from torch import Tensor, nn
from torch.nn import functional

from wordorder.components import ENCODERS, Component
from wordorder.config.models import Architecture
from wordorder.errors import UserError
from wordorder.nn.layers import FeedForward, LearnedPositions, with_positions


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
            raise ENCODERS.find(self.name).fault(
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
