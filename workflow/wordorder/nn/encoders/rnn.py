"""Two GRUs of the full width, one each way, joined by a projection."""

import torch
from torch import Tensor, nn

from wordorder.config.models import Architecture
from wordorder.nn.layers import Gru, gather_states, linear


class Sublayer(nn.Module):
    def __init__(self, config: Architecture) -> None:
        super().__init__()
        self.rightwards = Gru(config.width)
        self.leftwards = Gru(config.width)
        self.output = linear(2 * config.width, config.width)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        # Each row is reversed within its own length, so padding comes last in both directions.
        positions = torch.arange(mask.size(1), device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
        backward = gather_states(self.leftwards(gather_states(states, mirror)), mirror)
        return self.output(torch.cat([self.rightwards(states), backward], dim=-1))
