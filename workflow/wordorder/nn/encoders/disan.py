"""Directional self-attention: half of the heads see leftwards and half rightwards."""

import torch
from torch import Tensor

from wordorder.nn.encoders import san

POSITIONS = "sinusoid"


class Sublayer(san.Sublayer):
    def visible(self, mask: Tensor) -> Tensor:
        heads = self.attention.heads
        positions = torch.arange(mask.size(1), device=mask.device)
        offsets = positions - positions[:, None]
        leftwards = torch.arange(heads, device=mask.device)[:, None, None] < heads // 2
        own_side = torch.where(leftwards, offsets < 0, offsets > 0) & super().visible(mask)
        # Every token sees itself. So does padding: a row with nothing to see would give NaN.
        return own_side | (offsets == 0)
