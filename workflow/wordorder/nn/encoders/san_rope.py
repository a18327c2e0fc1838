"""Self-attention with rotary positions (Su et al.): queries and keys turn with their position."""

import torch
from torch import Tensor, nn

from wordorder.config.models import Architecture
from wordorder.nn.layers import Attention

_BASE = 10_000.0


def rotate(x: Tensor) -> Tensor:
    """Turn each pair of features of x [B, H, S, D/H] at its own rate. An odd one out stays."""
    pairs = x.size(-1) // 2
    frequencies = _BASE ** -(torch.arange(pairs, device=x.device) / pairs)
    angles = torch.arange(x.size(-2), device=x.device)[:, None] * frequencies
    cos, sin = angles.cos(), angles.sin()
    first, second, rest = x[..., :pairs], x[..., pairs : 2 * pairs], x[..., 2 * pairs :]
    return torch.cat([first * cos - second * sin, first * sin + second * cos, rest], -1).type_as(x)


class Sublayer(nn.Module):
    compilable = True

    def __init__(self, config: Architecture) -> None:
        super().__init__()
        self.attention = Attention(config)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        queries = self.attention.queries(states)
        keys, values = self.attention.keys_values(states).unbind(1)
        return self.attention.attend(rotate(queries), rotate(keys), values, mask[:, None, None, :])
