"""Causal self-attention, as in a language model: every head sees leftwards only."""

from torch import Tensor

from wordorder.nn.encoders import san
from wordorder.nn.layers import offsets

POSITIONS = "sinusoid"


class Sublayer(san.Sublayer):
    def attention_mask(self, mask: Tensor) -> Tensor:
        return super().attention_mask(mask) & (offsets(mask) <= 0)
