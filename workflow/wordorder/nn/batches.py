"""Group examples of similar length into batches, by a training's plan and schedule."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np
import torch
from torch import Tensor

from wordorder.config.models import Optimisation
from wordorder.nn.dataset import Examples, Indices
from wordorder.text.subwords import PAD

Batch = dict[str, Tensor]
Unit = Literal["tokens", "sentences"]
Item = TypeVar("Item")
Result = TypeVar("Result")


def rows_in(tokens: int, size: int) -> int:
    return max(1, tokens // max(1, size))


@dataclass(frozen=True, kw_only=True)
class Training(Optimisation):
    seed: int

    def rows(self, size: int) -> int:
        """Return how many examples of this size make a batch."""
        return self.batch_size if self.batch_unit == "sentences" else rows_in(self.batch_size, size)

    def rate(self, step: int) -> float:
        """Return the learning rate of a step, counted from 1."""
        warmup = max(1.0, self.warmup if self.warmup >= 1 else self.warmup * self.steps)
        if step <= warmup:
            factor = step / warmup
        elif self.schedule == "linear":
            factor = (self.steps + 1 - step) / (self.steps + 1 - warmup)
        else:
            factor = (warmup / step) ** 0.5 if self.schedule == "inverse-sqrt" else 1.0
        return self.learning_rate * factor


def group(
    sizes: Indices, budget: int, unit: Unit = "tokens", rng: np.random.Generator | None = None
) -> list[Indices]:
    """Cut the examples into batches of at most `budget` tokens (with padding) or sentences.

    With `rng`, both a batch's members and the batches' order are random.
    """
    order = np.arange(len(sizes)) if rng is None else rng.permutation(len(sizes))
    order = order[np.argsort(-sizes[order], kind="stable")]
    batches, start = [], 0
    while start < len(order):
        rows = budget if unit == "sentences" else rows_in(budget, sizes[order[start]])
        batches.append(order[start : start + rows])
        start += rows
    return batches if rng is None else [batches[i] for i in rng.permutation(len(batches))]


def batch_stream(
    sizes: Indices, budget: int, unit: Unit, seed: int, skip: int = 0
) -> Iterator[Indices]:
    """Yield shuffled batches, epoch after epoch, from the batch number `skip` on."""
    # Every epoch has the same number of batches, so a resumed run can jump to its place.
    first_epoch, skip = divmod(skip, len(group(sizes, budget, unit))) if skip else (0, 0)
    for epoch in itertools.count(first_epoch):
        yield from group(sizes, budget, unit, np.random.default_rng([seed, epoch]))[skip:]
        skip = 0


def bucketed(sizes: Indices, buckets: int) -> Indices:
    """Round sizes up to at most this many distinct values, chosen to add little padding."""
    counts = np.bincount(sizes)
    tops = np.flatnonzero(counts)
    members = counts[tops]
    while len(tops) > buckets:
        cheapest = int(np.argmin(members[:-1] * np.diff(tops)))
        members[cheapest + 1] += members[cheapest]
        tops, members = np.delete(tops, cheapest), np.delete(members, cheapest)
    return tops[np.searchsorted(tops, sizes)]


def load_batch(
    examples: Examples,
    indices: Indices,
    device: torch.device,
    weight: float = 1.0,
    shape: tuple[int, int] | None = None,
) -> Batch:
    """Return the examples' fields, and the `weight` of each row.

    Rows that only pad the batch to `shape`, or fill an empty batch, have weight 0.
    """
    rows, width = shape or (max(1, len(indices)), None)
    chosen = np.resize(indices if len(indices) else examples.sizes.argmin(), rows)
    weights = np.where(np.arange(rows) < len(indices), weight, 0).astype(np.float32)
    arrays: dict[str, np.ndarray] = {**examples.padded(chosen, width), "weight": weights}
    batch = {field: torch.from_numpy(array) for field, array in arrays.items()}
    if device.type == "cuda":
        # Only from pinned memory does a copy not wait for the GPU.
        batch = {field: x.pin_memory().to(device, non_blocking=True) for field, x in batch.items()}
    return batch


def pad(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[PAD] * (width - len(row))] for row in rows], device=device)


def in_batches(
    function: Callable[[list[Item]], Sequence[Result]],
    items: Sequence[Item],
    size: Callable[[Item], int],
    budget: int,
) -> list[Result]:
    """Apply `function` to batches of similar size, and return the results in the items' order."""
    results: dict[int, Result] = {}
    for batch in group(np.array([size(item) for item in items], np.int64), budget):
        results.update(zip(batch.tolist(), function([items[i] for i in batch]), strict=True))
    return [results[i] for i in range(len(items))]
