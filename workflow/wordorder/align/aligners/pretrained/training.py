"""Train a head on human links."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from wordorder.align.aligners.pretrained.aligner import Encoded, Languages, PretrainedAligner
from wordorder.align.aligners.pretrained.head import Grid, Head, make_grid
from wordorder.align.links import HumanLinks, Pair
from wordorder.util.parallel import Track, chunked, untracked

BATCH_SIZE = 4
_IGNORED = -1.0
_MAP_DROPOUT, _WORD_DROPOUT = 0.1, 0.3


class Example(NamedTuple):
    grid: Grid
    gold: Tensor
    """[S, T]: 1 for a sure link, 0 for none, and -1 for a possible one, which the loss ignores."""

    def swapped(self) -> "Example":
        return Example(self.grid.swapped(), self.gold.T)


def make_example(sides: Encoded, human: HumanLinks) -> Example:
    grid = Grid(*(x.half() for x in make_grid(*sides)))
    gold = grid.mutual.new_zeros(grid.mutual.shape[:2])
    for links, label in (human.possible, _IGNORED), (human.sure, 1.0):
        for link in links:
            gold[link] = label
    return Example(grid, gold)


def read_examples(
    aligner: PretrainedAligner, pairs: Iterable[Pair], gold: Iterable[HumanLinks], codes: Languages
) -> Iterator[list[Example]]:
    """Yield each pair's examples: one for each of its stretches."""
    for stretches, human in zip(aligner.encode(pairs, codes), gold, strict=True):
        yield [
            make_example(sides, HumanLinks(*(set(part.links(each)) for each in human)))
            for part, sides in stretches
        ]


def _padded(tensors: Sequence[Tensor], value: float = 0) -> Tensor:
    shape = map(max, zip(*(x.shape for x in tensors), strict=True))
    batch = torch.full((len(tensors), *shape), value, dtype=torch.float, device=tensors[0].device)
    for row, x in zip(batch, tensors, strict=True):
        row[tuple(map(slice, x.shape))] = x
    return batch


def _loss(head: Head, batch: Sequence[Example]) -> Tensor:
    grids, golds = zip(*batch, strict=True)
    *maps, source, target = map(_padded, zip(*grids, strict=True))
    # A map is dropped as a whole, so that the head relies on no one layer.
    maps = [x * nn.functional.dropout(torch.ones_like(x[:, :1, :1]), _MAP_DROPOUT) for x in maps]
    grid = Grid(*maps, *(nn.functional.dropout(x, _WORD_DROPOUT) for x in (source, target)))
    gold, mask = _padded(golds, _IGNORED), _padded(list(map(torch.ones_like, golds)))
    logits = head(grid, mask)
    total = nn.functional.binary_cross_entropy_with_logits(
        logits, gold.clamp(min=0), (gold != _IGNORED).float(), reduction="sum"
    )
    return total / (25 * BATCH_SIZE)  # about the mean for a word


def fit(
    head: Head,
    examples: Sequence[Example],
    epochs: int,
    rate: float,
    task: str = "Training",
    track: Track = untracked,
) -> Head:
    """Train in place, with each example's two sides in a random order."""
    rng = random.Random(0)
    optimiser = torch.optim.AdamW(head.parameters(), rate, weight_decay=0.05, fused=True)
    steps = max(20, epochs * math.ceil(len(examples) / BATCH_SIZE))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.15)

    def batches() -> Iterator[list[Example]]:
        while True:
            epoch = [each.swapped() if rng.random() < 0.5 else each for each in examples]
            rng.shuffle(epoch)
            epoch.sort(key=lambda each: (each.gold.size(0) // 4, each.gold.size(1)))
            grouped = list(chunked(epoch, BATCH_SIZE))
            yield from rng.sample(grouped, len(grouped))

    for _, batch in zip(track(range(steps), task, steps), batches(), strict=False):
        _loss(head, batch).backward()
        nn.utils.clip_grad_norm_(head.parameters(), 1.0, foreach=True)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    return head.eval()
