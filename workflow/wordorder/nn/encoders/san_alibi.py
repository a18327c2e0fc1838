"""Self-attention with ALiBi (Press et al.): each head's scores fall linearly with distance.

The bias is the same both ways, so this encoder cannot tell a sentence from its mirror image.
"""

import torch
from torch import Tensor

from wordorder.nn.encoders import san
from wordorder.nn.layers import offsets


class Sublayer(san.Sublayer):
    def attention_mask(self, mask: Tensor) -> Tensor:
        heads = self.attention.heads
        slopes = torch.exp2(torch.arange(1, heads + 1, device=mask.device) * -8 / heads)
        bias = -slopes[:, None, None] * offsets(mask).abs()
        return torch.where(super().attention_mask(mask), bias, -torch.inf)
