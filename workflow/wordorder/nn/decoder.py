"""The plain pre-norm Transformer decoder, for whole sentences or step by step with a cache.

Shapes: B sentences, K hypotheses of each, S source and T target positions, D the width.
"""

import torch
from torch import Tensor, nn

from wordorder.config.models import Architecture
from wordorder.nn.layers import Attention, FeedForward, with_positions


class DecoderLayer(nn.Module):
    compilable = True

    def __init__(self, config: Architecture) -> None:
        super().__init__()
        # Stored weights call self-attention `own`, and cross-attention `source`.
        self.own_norm, self.own = nn.LayerNorm(config.width), Attention(config)
        self.source_norm, self.source = nn.LayerNorm(config.width), Attention(config)
        self.dropout = nn.Dropout(config.dropout)
        self.feed_forward = FeedForward(config)

    def forward(self, states: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        """Run over whole targets [B, T, D]."""
        normed, self_attention = self.own_norm(states), self.own
        attended = self_attention(normed, self_attention.keys_values(normed), causal=True)
        return self._cross_attend(states + self.dropout(attended), memory, mask)

    def step(
        self, states: Tensor, past: Tensor | None, memory: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Run over the newest position [B, K, D], and append it to the key-value cache."""
        normed, self_attention = self.own_norm(states).flatten(0, 1)[:, None], self.own
        cache = self_attention.keys_values(normed)
        if past is not None:
            cache = torch.cat([past.flatten(0, 1), cache], dim=-2)
        states = states + self_attention(normed, cache).view(states.shape)
        # Cross-attention takes the K hypotheses as K queries, so the source is not copied K times.
        return self._cross_attend(states, memory, mask), cache.unflatten(0, states.shape[:2])

    def _cross_attend(self, states: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        """Apply the cross-attention sublayer, and then the feed-forward one."""
        attended = self.source(self.source_norm(states), memory, mask[:, None, None, :])
        states = states + self.dropout(attended)
        return states + self.feed_forward(states)


class Decoder(nn.Module):
    def __init__(self, config: Architecture) -> None:
        super().__init__()
        self.dropout = nn.Dropout(config.dropout)
        self._layers = [DecoderLayer(config) for _ in range(config.layers)]
        self.layers = nn.ModuleList(self._layers)
        self.norm = nn.LayerNorm(config.width)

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
