"""The position detector, for one layer of an encoder or for all at once.

Shapes: L layers, B sentences, S pieces, W tokens that can be pointed at, D the width.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from wordorder.config.models import Architecture
from wordorder.nn.batches import Batch
from wordorder.nn.dataset import Examples
from wordorder.nn.device import device_of, inference
from wordorder.nn.encoder import Encoder
from wordorder.nn.layers import Embedding, states_at
from wordorder.nn.train.schedule import Training
from wordorder.probe.store import FIRST_ROW, Store, count_readings
from wordorder.text.vocabulary import PAD

UNSAVED, FINGERPRINT, CHECKPOINT = "reader.", "encoder_fingerprint", "checkpoint"
"""A checkpoint's detector saves no weights of its reader. Its folder has their fingerprint, and
either the checkpoint's own files or the seed of its random twin."""


class Reader(nn.Module):
    """Maps piece ids [B, S] to states [B, S, D]: the input's, then each of `depth` layers'."""

    depth: int
    width: int
    capturable = True

    def last(self, source: Tensor) -> Tensor:
        return self(source)[-1]


class OwnReader(Reader):
    def __init__(self, config: Architecture, vocabulary: int) -> None:
        super().__init__()
        self.depth, self.width = config.layers, config.width
        self.embedding = Embedding(vocabulary, config.width)
        self.encoder = Encoder(config)

    def forward(self, source: Tensor) -> list[Tensor]:
        return self.encoder.every_layer(self.embedding(source), source != PAD)

    def last(self, source: Tensor) -> Tensor:
        return self.encoder(self.embedding(source), source != PAD)


class Detectors(nn.Module):
    """A detector for each of L layers. They share no weights, only their passes over the data."""

    compilable = True

    def __init__(self, layers: int, width: int) -> None:
        super().__init__()
        self.insert, self.query, self.key, self.weigh = (
            nn.Parameter(torch.randn(layers, width, columns) * width**-0.5)
            for columns in (width, width, width, 1)
        )

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """Turn states [L, B, W, D] into log-probabilities of I and of O [2, L, B, W]."""
        inserts = (torch.tanh(states.flatten(1, 2) @ self.insert) @ self.weigh).view(
            states.shape[:-1]
        )
        inserts = inserts.float().masked_fill(~mask, -1e9).log_softmax(-1)
        # E = P_I (W_Q H) and E · (W_K H), regrouped so that no state needs projecting.
        moved = (inserts.exp()[..., None] * states).sum(-2) @ self.query
        originals = ((moved @ self.key.mT)[..., None, :] * states).sum(-1) * states.size(-1) ** -0.5
        return torch.stack([inserts, originals.float().masked_fill(~mask, -1e9).log_softmax(-1)])


def _with_end(batch: Batch) -> Tensor:
    """Follow the tokens' starts with the very last piece, as the last token's successor."""
    starts = functional.pad(batch["starts"], (0, 1), value=PAD)
    last = (batch["source"][:, 1:] != PAD).sum(1, keepdim=True)
    return torch.cat([starts[:, :1], torch.where(starts[:, 1:] != PAD, starts[:, 1:], last)], 1)


class Probe(nn.Module):
    """A `frozen` reader gets a detector on every layer; any other learns with one on its last.

    A `causal` reader's state cannot see what follows its token, so it gets the next token's too.
    """

    def __init__(self, reader: Reader, frozen: bool, dropout: float, causal: bool = False) -> None:
        super().__init__()
        self.causal = causal
        self.reader, self.frozen = reader.requires_grad_(not frozen), frozen
        self.capturable = reader.capturable
        self.layers: Sequence[int] = range(0 if frozen else reader.depth, reader.depth + 1)
        self.dropout = nn.Dropout(dropout)
        self.detectors = Detectors(len(self.layers), reader.width * (2 if causal else 1))
        self._store: Store | None = None

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.reader.train(mode and not self.frozen)
        return self

    def before_training(
        self, train: Examples, dev: Examples, plan: Training, folder: Path
    ) -> tuple[Examples, Examples]:
        return self.keep_states(train, dev, count_readings(train, plan), folder)

    def keep_states(
        self, train: Examples, dev: Examples, readings: tuple[float, float], folder: Path
    ) -> tuple[Examples, Examples]:
        """A frozen reader's states never change, so keep those that are read more than once."""
        if not self.frozen:
            return train, dev
        shape = len(self.layers), self.reader.width
        self._store = Store(self._read, int(self.causal), shape, device_of(self))
        with inference(self):
            return self._store.fill(train, dev, readings, folder)

    def _read(self, batch: Batch) -> Tensor:
        """Return the tokens' states [L, B, W, D], and of a causal reader one more."""
        if self.frozen:
            states = torch.stack(self.reader(batch["source"])[self.layers[0] : self.layers[-1] + 1])
        else:
            states = self.reader.last(batch["source"])[None]
        return states_at(states, _with_end(batch) if self.causal else batch["starts"])

    def locate(self, batch: Batch) -> Tensor:
        """Return the log-probabilities of I and of O [2, L, B, W]."""
        mask = functional.pad(batch["starts"][:, 1:] != PAD, (1, 0), value=True)
        seen = self._store[batch] if self._store and FIRST_ROW in batch else self._read(batch)
        if self.causal:
            seen = torch.cat([seen[:, :, :-1], seen[:, :, 1:]], -1)
        return self.detectors(self.dropout(seen), mask)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """Return the loss and accuracy (Both) as means over the layers, and each layer's Both."""
        scores = self.locate(batch)
        gold = torch.stack([batch["target"], batch["original"]])[:, None].expand(
            -1, scores.size(1), -1, -1
        )
        right = (scores.argmax(-1, keepdim=True) == gold).all(0).float()
        layers = zip(self.layers, right[..., 0], strict=True) if self.frozen else ()
        return {
            "loss": -scores.gather(-1, gold).sum(0).mean((0, 2)),
            "accuracy": right.mean((0, 2)),
            **{f"accuracy_{layer}": hits for layer, hits in layers},
        }
