"""Keep a frozen encoder's states for the length of a training, so that each is computed once.

They lie in one table [rows, L, D] of half precision: in a GPU's own memory, since to send them
there would take longer than to compute them, and for a CPU in a memory-mapped file. That file has
no name, so however a training ends, nothing is left for another to find.
"""

import logging
import math
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from wordorder.nn.batches import Batch, group, load_batch
from wordorder.nn.dataset import Examples, Indices
from wordorder.nn.device import within_memory
from wordorder.nn.train import distributed
from wordorder.nn.train.schedule import Training
from wordorder.nn.train.trainer import SECONDS_BETWEEN_REPORTS

logger = logging.getLogger(__name__)

MOST_BYTES = 8 * 10**9
FIRST_ROW = "first_row"
"""The field of a batch that says where in the table each instance's states begin."""

_PIECES_AT_ONCE = {"cpu": 1000, "cuda": 25_000}


class Stored(Examples):
    """Examples whose states are in the table."""

    def __init__(self, examples: Examples, first_rows: Indices) -> None:
        vars(self).update(vars(examples))
        self._starts = self._starts | {FIRST_ROW: first_rows}

    def padded(self, indices: Indices, width: int | None = None) -> dict[str, Indices]:
        return super().padded(indices, width) | {FIRST_ROW: self._starts[FIRST_ROW][indices, None]}


def _room(device: torch.device, folder: Path) -> int:
    free = torch.cuda.mem_get_info(device)[0] if device.type == "cuda" else None
    return min(MOST_BYTES, (shutil.disk_usage(folder).free if free is None else free) // 2)


def count_readings(train: Examples, plan: Training) -> tuple[float, float]:
    """Say how often this process reads a training instance, and a dev instance."""
    epoch = len(group(train.sizes, plan.batch_size, plan.batch_unit))
    epochs, validations = plan.steps * plan.accumulate / epoch, plan.steps / plan.validate_every
    return epochs / distributed.size(), math.ceil(validations) / distributed.size()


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
        self, train: Examples, dev: Examples, readings: tuple[float, float], folder: Path
    ) -> tuple[Examples, Examples]:
        """Compute the states of each set that is read more than once and fits, dev first.

        A plan that reads any training instance twice reads them all, so none is computed in vain.
        """
        folder.mkdir(parents=True, exist_ok=True)
        room, row_bytes = _room(self._device, folder), 2 * math.prod(self._shape)
        sets, rows = {"dev": dev, "training": train}, 0
        work: list[tuple[Examples, Indices]] = []
        for (name, examples), times in zip(list(sets.items()), reversed(readings), strict=True):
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
            pieces = within_memory(_PIECES_AT_ONCE[self._device.type], *self._shape)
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
        """Return what `read` would, but for other values at the padding."""
        first, tokens = batch[FIRST_ROW], batch["starts"].size(1) + self._extra
        rows = (first + torch.arange(tokens, device=first.device)).clamp(max=len(self._table) - 1)
        states = self._table.index_select(0, rows.flatten()).unflatten(0, rows.shape)
        return states.permute(2, 0, 1, 3).to(torch.float32, memory_format=torch.contiguous_format)
