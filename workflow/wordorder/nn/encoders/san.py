"""The self-attention network (SAN) of the Transformer."""

from torch import Tensor, nn

from wordorder.config.models import Architecture
from wordorder.nn.layers import Attention

POSITIONS = "sinusoid"


class Sublayer(nn.Module):
    compilable = True

    def __init__(self, config: Architecture) -> None:
        super().__init__()
        self.attention = Attention(config)

    def attention_mask(self, mask: Tensor) -> Tensor:
        """Turn the padding mask [B, S] into an attention mask or bias [B, H, S, S]."""
        return mask[:, None, None, :]

    def visible(self, mask: Tensor) -> Tensor:
        """Stored model folders hold users' encoders that override this name for the same method."""
        return self.attention_mask(mask)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        return self.attention(states, self.attention.keys_values(states), self.visible(mask))
