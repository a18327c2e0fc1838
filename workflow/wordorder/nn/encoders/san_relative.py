"""Self-attention with a learnt bias for each head and offset. Far offsets share one."""

import torch
from torch import Tensor, nn

from wordorder.config.models import Architecture
from wordorder.nn.encoders import san
from wordorder.nn.layers import offsets

_MAX_DISTANCE = 8
# Start large: Adam changes a bias by about the learning rate per step, so a zero start learns
# too slowly.
_INITIAL_STD = 4.0


class Sublayer(san.Sublayer):
    def __init__(self, config: Architecture) -> None:
        super().__init__(config)
        self.bias = nn.Parameter(torch.randn(config.heads, 2 * _MAX_DISTANCE + 1) * _INITIAL_STD)

    def attention_mask(self, mask: Tensor) -> Tensor:
        bias = self.bias[:, offsets(mask).clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE]
        return torch.where(super().attention_mask(mask), bias, -torch.inf)
