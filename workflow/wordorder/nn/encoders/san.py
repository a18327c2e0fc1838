"""The self-attention network (SAN) of the Transformer."""

from torch import Tensor, nn

from wordorder.config.models import Architecture
from wordorder.nn.layers import Attention

POSITIONS = "sinusoid"


class Sublayer(nn.Module):
    compilable = True

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.attention = Attention(shape)

    def visible(self, mask: Tensor) -> Tensor:
        """Say what each head at each position may attend to [B, H, S, S]."""
        return mask[:, None, None, :]

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        return self.attention(states, self.attention.keys_values(states), self.visible(mask))
