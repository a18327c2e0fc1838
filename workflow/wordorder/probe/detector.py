"""The position detector, for one layer of an encoder or for all at once.

A frozen encoder's states are computed once, into a table [rows, L, D] of half precision. On a GPU
it lies in the card's memory, since sending states there would take longer than computing them. On a
CPU it is a memory-mapped file with no name, so a killed training leaves nothing behind.

Shapes: L layers, B sentences, S pieces, W tokens that can be pointed at, D the width.
"""

import logging
import math
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from wordorder.config.models import Architecture
from wordorder.nn.batches import Batch, Training, group, load_batch
from wordorder.nn.dataset import Examples, Indices
from wordorder.nn.device import cap_batch_size, device_of, inference
from wordorder.nn.layers import Embedding, Encoder, gather_states
from wordorder.nn.train import ranks
from wordorder.nn.train.trainer import SECONDS_BETWEEN_REPORTS
from wordorder.text.subwords import PAD

logger = logging.getLogger(__name__)

MAX_BYTES = 8 * 10**9
FIRST_ROW = "first_row"
"""The field of a batch that says where in the table each instance's states begin."""

_PIECES_AT_ONCE = {"cpu": 1000, "cuda": 25_000}
UNSAVED, CHECKPOINT, RANDOM_ENCODER = "reader.", "checkpoint", "random-encoder"
"""A checkpoint's detector keeps its reader's weights apart from its own, in one of two folders."""


class Stored(Examples):
    """Examples whose states are in the table."""

    def __init__(self, examples: Examples, first_rows: Indices) -> None:
        vars(self).update(vars(examples))
        self._starts = self._starts | {FIRST_ROW: first_rows}

    def padded(self, indices: Indices, width: int | None = None) -> dict[str, Indices]:
        return super().padded(indices, width) | {FIRST_ROW: self._starts[FIRST_ROW][indices, None]}


def _room(device: torch.device, folder: Path) -> int:
    free = torch.cuda.mem_get_info(device)[0] if device.type == "cuda" else None
    return min(MAX_BYTES, (shutil.disk_usage(folder).free if free is None else free) // 2)


def count_passes(train: Examples, plan: Training) -> tuple[float, float]:
    """Count this process's passes over the training set, and over the dev set."""
    epoch = len(group(train.sizes, plan.batch_size, plan.batch_unit))
    epochs, validations = plan.steps * plan.accumulate / epoch, plan.steps / plan.validate_every
    return epochs / ranks.size(), math.ceil(validations) / ranks.size()


def _on_disk(blocks: Iterable[Tensor], shape: Sequence[int], folder: Path) -> Tensor:
    # Written before it is mapped: through a map, a full disk would kill the process.
    with tempfile.TemporaryFile(dir=folder) as file:
        for block in blocks:
            file.write(block.numpy().data)
        file.flush()
        return torch.from_numpy(np.memmap(file, np.float16, "r+", shape=tuple(shape)))


def _in_memory(blocks: Iterable[Tensor], shape: Sequence[int], device: torch.device) -> Tensor:
    table, start = torch.empty(shape, dtype=torch.float16, device=device), 0
    for block in blocks:
        table[start : start + len(block)] = block
        start += len(block)
    return table


class Store:
    """Holds the states [L, B, W + extra, D] that `read` gives for a batch of W tokens a row."""

    def __init__(
        self,
        read: Callable[[Batch], Tensor],
        extra: int,
        shape: tuple[int, int],
        device: torch.device,
    ) -> None:
        self._read, self._extra, self._shape, self._device = read, extra, shape, device
        self._table = torch.empty(0)

    def fill(
        self, train: Examples, dev: Examples, passes: tuple[float, float], folder: Path
    ) -> tuple[Examples, Examples]:
        """Compute the states of each set that is read more than once and fits, dev first.

        If training reads any instance twice, it reads them all, so no state is computed needlessly.
        """
        folder.mkdir(parents=True, exist_ok=True)
        room, row_bytes = _room(self._device, folder), 2 * math.prod(self._shape)
        sets, rows = {"dev": dev, "training": train}, 0
        work: list[tuple[Examples, Indices]] = []
        for (name, examples), times in zip(list(sets.items()), reversed(passes), strict=True):
            if times <= 1:
                continue
            counts = self._counts(examples)
            if (rows + int(counts.sum())) * row_bytes > room:
                logger.info(
                    f"The states of the {name} instances take {counts.sum() * row_bytes / 1e9:,.1f}"
                    f" GB, and there is room for {(room - rows * row_bytes) / 1e9:.1f}. They are "
                    "computed each time they are read. Fewer `probing.instances` would be quicker."
                )
                continue
            pieces = cap_batch_size(_PIECES_AT_ONCE[self._device.type], *self._shape)
            batches = group(examples.sizes, pieces)
            order, first_rows = np.concatenate(batches), np.empty_like(counts)
            first_rows[order] = rows + counts[order].cumsum() - counts[order]
            sets[name], rows = Stored(examples, first_rows), rows + int(counts.sum())
            work += [(examples, batch) for batch in batches]
        if not work:
            return train, dev
        logger.info(f"Computing the encoder's states once ({rows * row_bytes / 1e6:,.0f} MB)")
        blocks, shape = self._blocks(work), (rows, *self._shape)
        try:
            if self._device.type == "cpu":
                self._table = _on_disk(blocks, shape, folder)
            else:
                self._table = _in_memory(blocks, shape, self._device)
        except OSError as error:
            logger.warning(f"Cannot keep the states in {folder}, so training is slower: {error}")
            return train, dev
        return sets["training"], sets["dev"]

    def _counts(self, examples: Examples) -> Indices:
        return examples.lengths["starts"].astype(np.int64) + self._extra

    def _blocks(self, work: Sequence[tuple[Examples, Indices]]) -> Iterator[Tensor]:
        """Yield each batch's rows of the table."""
        reported = time.monotonic()
        for done, (examples, indices) in enumerate(work):
            if time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
                logger.info(f"{done / len(work):.0%} of the states are computed")
                reported = time.monotonic()
            states = self._read(load_batch(examples, indices, self._device)).half()
            counts = examples.lengths["starts"][indices, None] + self._extra
            mask = torch.from_numpy(np.arange(states.size(2)) < counts).to(self._device)
            yield states.permute(1, 2, 0, 3)[mask].contiguous()

    def __getitem__(self, batch: Batch) -> Tensor:
        """Return the same states as `read`, except at padded positions."""
        first, tokens = batch[FIRST_ROW], batch["starts"].size(1) + self._extra
        rows = (first + torch.arange(tokens, device=first.device)).clamp(max=len(self._table) - 1)
        states = self._table.index_select(0, rows.flatten()).unflatten(0, rows.shape)
        return states.permute(2, 0, 1, 3).to(torch.float32, memory_format=torch.contiguous_format)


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
        logits = torch.tanh(states.flatten(1, 2) @ self.insert) @ self.weigh
        inserts = logits.view(states.shape[:-1]).float().masked_fill(~mask, -1e9).log_softmax(-1)
        # E = P_I (W_Q H) and E · (W_K H), regrouped so that no state needs projecting.
        moved = (inserts.exp()[..., None] * states).sum(-2) @ self.query
        originals = ((moved @ self.key.mT)[..., None, :] * states).sum(-1) * states.size(-1) ** -0.5
        return torch.stack([inserts, originals.float().masked_fill(~mask, -1e9).log_softmax(-1)])


def _with_end(batch: Batch) -> Tensor:
    """Append the sentence's last piece to `starts`, so that the last token has a next state."""
    starts = functional.pad(batch["starts"], (0, 1), value=PAD)
    last = (batch["source"][:, 1:] != PAD).sum(1, keepdim=True)
    return torch.cat([starts[:, :1], torch.where(starts[:, 1:] != PAD, starts[:, 1:], last)], 1)


class Probe(nn.Module):
    """A `frozen` reader gets a detector on every layer. Otherwise it trains with one on its last.

    A `causal` reader's state cannot see later tokens, so its detector also gets the next state.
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
        return self.keep_states(train, dev, count_passes(train, plan), folder)

    def keep_states(
        self, train: Examples, dev: Examples, passes: tuple[float, float], folder: Path
    ) -> tuple[Examples, Examples]:
        """A frozen reader's states never change, so keep those that are read more than once."""
        if not self.frozen:
            return train, dev
        shape = len(self.layers), self.reader.width
        self._store = Store(self._read, int(self.causal), shape, device_of(self))
        with inference(self):
            return self._store.fill(train, dev, passes, folder)

    def _read(self, batch: Batch) -> Tensor:
        """Return the tokens' states [L, B, W, D], and of a causal reader one more."""
        if self.frozen:
            states = torch.stack(self.reader(batch["source"])[self.layers[0] : self.layers[-1] + 1])
        else:
            states = self.reader.last(batch["source"])[None]
        return gather_states(states, _with_end(batch) if self.causal else batch["starts"])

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
        labels = torch.stack([batch["target"], batch["original"]])
        gold = labels[:, None].expand(-1, scores.size(1), -1, -1)
        right = (scores.argmax(-1, keepdim=True) == gold).all(0).float()
        layers = zip(self.layers, right[..., 0], strict=True) if self.frozen else ()
        return {
            "loss": -scores.gather(-1, gold).sum(0).mean((0, 2)),
            "accuracy": right.mean((0, 2)),
            **{f"accuracy_{layer}": hits for layer, hits in layers},
        }
