"""The plain pre-norm Transformer decoder, for whole sentences or step by step with a cache.

Shapes: B sentences, K hypotheses of each, S source and T target positions, D the width.
"""

import torch
from torch import Tensor, nn

from wordorder.config.models import Architecture
from wordorder.nn.layers import Attention, FeedForward, with_positions


class DecoderLayer(nn.Module):
    compilable = True

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.own_norm = nn.LayerNorm(shape.width)
        self.own = Attention(shape)
        self.source_norm = nn.LayerNorm(shape.width)
        self.source = Attention(shape)
        self.dropout = nn.Dropout(shape.dropout)
        self.feed_forward = FeedForward(shape)

    def forward(self, states: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        """Run over whole targets [B, T, D]."""
        normal = self.own_norm(states)
        states = states + self.dropout(self.own(normal, self.own.keys_values(normal), causal=True))
        return self._read_source(states, memory, mask)

    def step(
        self, states: Tensor, past: Tensor | None, memory: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Run over the newest position [B, K, D], and add it to the keys and values of the past."""
        normal = self.own_norm(states).flatten(0, 1)[:, None]
        cache = self.own.keys_values(normal)
        if past is not None:
            cache = torch.cat([past.flatten(0, 1), cache], dim=-2)
        states = states + self.own(normal, cache).view(states.shape)
        # The hypotheses stand where positions would, so they share one copy of the source.
        return self._read_source(states, memory, mask), cache.unflatten(0, states.shape[:2])

    def _read_source(self, states: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        read = self.source(self.source_norm(states), memory, mask[:, None, None, :])
        states = states + self.dropout(read)
        return states + self.feed_forward(states)


class Decoder(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.dropout = nn.Dropout(shape.dropout)
        self._layers = [DecoderLayer(shape) for _ in range(shape.layers)]
        self.layers = nn.ModuleList(self._layers)
        self.norm = nn.LayerNorm(shape.width)

    def keys_values(self, encoded: Tensor) -> list[Tensor]:
        """Return each layer's keys and values for the encoded source [B, S, D]."""
        return [layer.source.keys_values(encoded) for layer in self._layers]

    def forward(self, embedded: Tensor, memories: list[Tensor], mask: Tensor) -> Tensor:
        states = self.dropout(with_positions(embedded))
        for layer, memory in zip(self._layers, memories, strict=True):
            states = layer(states, memory, mask)
        return self.norm(states)

    def step(
        self, embedded: Tensor, caches: list[Tensor], memories: list[Tensor], mask: Tensor
    ) -> tuple[Tensor, list[Tensor]]:
        """Advance by one token [B, K, D]. Caches start empty, then are what this returned."""
        position = caches[0].size(-2) if caches else 0
        states = with_positions(embedded[:, :, None], position)[:, :, 0]
        grown = []
        for number, layer in enumerate(self._layers):
            past = caches[number] if caches else None
            states, cache = layer.step(states, past, memories[number], mask)
            grown.append(cache)
        return self.norm(states), grown
