"""Directional self-attention: half of the heads see leftwards and half rightwards."""

import torch
from torch import Tensor

from wordorder.nn.encoders import san
from wordorder.nn.layers import offsets

POSITIONS = "sinusoid"


class Sublayer(san.Sublayer):
    def attention_mask(self, mask: Tensor) -> Tensor:
        heads = self.attention.heads
        offset = offsets(mask)
        leftwards = torch.arange(heads, device=mask.device)[:, None, None] < heads // 2
        own_side = torch.where(leftwards, offset < 0, offset > 0) & super().attention_mask(mask)
        # Every position attends to itself, padding too: a fully masked row would give NaN.
        return own_side | (offset == 0)
