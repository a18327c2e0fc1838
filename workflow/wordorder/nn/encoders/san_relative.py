"""Self-attention with a learnt bias for each head and offset. Far offsets share one."""

import torch
from torch import Tensor, nn

from wordorder.config.models import Architecture
from wordorder.nn.encoders import san
from wordorder.nn.layers import offsets

_REACH = 8
# Adam moves a bias by about the learning rate a step, so one that began near 0 would long be mute.
_DEVIATION = 4.0


class Sublayer(san.Sublayer):
    def __init__(self, shape: Architecture) -> None:
        super().__init__(shape)
        self.bias = nn.Parameter(torch.randn(shape.heads, 2 * _REACH + 1) * _DEVIATION)

    def visible(self, mask: Tensor) -> Tensor:
        bias = self.bias[:, offsets(mask).clamp(-_REACH, _REACH) + _REACH]
        return torch.where(super().visible(mask), bias, -torch.inf)
