"""The encoder-decoder model that translates and reorders, with its pre-norm Transformer decoder.

Shapes: B sentences, K hypotheses of each, S source and T target positions, N positions in all,
D the width, V the vocabulary.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from wordorder.config.models import Architecture
from wordorder.nn.batches import Batch
from wordorder.nn.layers import (
    Attention,
    Embedding,
    Encoder,
    FeedForward,
    linear,
    sinusoids,
    with_positions,
)
from wordorder.text.subwords import PAD, START


class _FusedCrossEntropy(torch.autograd.Function):
    """Overwrites the logits [N, V] with their gradient. torch's own allocates four such arrays."""

    @staticmethod
    def forward(
        context: Any, states: Tensor, embedding: Tensor, target: Tensor, smoothing: float
    ) -> Tensor:
        buffer, target = states @ embedding.T, target[:, None]
        buffer -= buffer.amax(1, keepdim=True)
        wanted = (1 - smoothing) * buffer.gather(1, target)
        if smoothing:
            wanted += smoothing * buffer.mean(1, keepdim=True)
        totals = buffer.exp_().sum(1, keepdim=True)
        # Rows stay unnormalised: `backward` divides the smaller [N, D] arrays by the totals.
        buffer.scatter_add_(1, target, (smoothing - 1) * totals)
        if smoothing:
            buffer -= smoothing / buffer.size(1) * totals
        context.save_for_backward(states, embedding, buffer, totals)
        return (totals.log() - wanted)[:, 0]

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        states, embedding, buffer, totals = context.saved_tensors
        scale = gradients[0][:, None] / totals
        return scale * (buffer @ embedding), buffer.T @ (scale * states), None, None


class Loss(nn.Module):
    compilable = True

    def __init__(self, label_smoothing: float) -> None:
        super().__init__()
        self.label_smoothing = label_smoothing

    def forward(self, states: Tensor, embedding: Tensor, target: Tensor) -> Tensor:
        """Return the summed loss of each row of `target`, given a state for each position."""
        smoothing = self.label_smoothing if self.training else 0.0
        states, symbols = states.flatten(0, 1), target.flatten()
        if states.is_cuda or torch.compiler.is_compiling():
            logits = functional.linear(states, embedding)
            losses = functional.cross_entropy(
                logits, symbols, reduction="none", label_smoothing=smoothing
            )
        else:
            losses = _FusedCrossEntropy.apply(states, embedding, symbols, smoothing)
        return (losses.view_as(target) * (target != PAD)).sum(1)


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


class Seq2Seq(nn.Module):
    """Given one vocabulary size, both sides share an embedding; the output layer is always tied.

    A `guided` model also gets each source piece's place in the target's order, as predicted.
    """

    def __init__(
        self, config: Architecture, vocabularies: Sequence[int], guided: bool = False
    ) -> None:
        super().__init__()
        self.loss = Loss(config.label_smoothing)
        self._embeddings = [Embedding(size, config.width) for size in vocabularies]
        self.embeddings = nn.ModuleList(self._embeddings)
        self.encoder = Encoder(config)
        self.decoder = Decoder(config)
        self.guide = linear(config.width, config.width) if guided else None

    @property
    def source_embedding(self) -> Embedding:
        return self._embeddings[0]

    @property
    def target_embedding(self) -> Embedding:
        return self._embeddings[-1]

    def encode(self, source: Tensor, places: Tensor | None = None) -> tuple[list[Tensor], Tensor]:
        """Return the cross-attention keys and values of a source [B, S], and its padding mask."""
        embedded, mask = self.source_embedding(source), source != PAD
        if self.guide and places is not None:
            embedded = embedded + self.guide(sinusoids(places, embedded.size(-1)))
        return self.decoder.keys_values(self.encoder(embedded, mask)), mask

    def project(self, states: Tensor) -> Tensor:
        return functional.linear(states, self.target_embedding.weight)

    def states(self, source: Tensor, target: Tensor, places: Tensor | None = None) -> Tensor:
        """Return the state [B, T, D] that predicts each position of a target from those before."""
        previous = functional.pad(target[:, :-1], (1, 0), value=START)
        return self.decoder(self.target_embedding(previous), *self.encode(source, places))

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        states = self.states(batch["source"], batch["target"], batch.get("places"))
        return {"loss": self.loss(states, self.target_embedding.weight, batch["target"])}
