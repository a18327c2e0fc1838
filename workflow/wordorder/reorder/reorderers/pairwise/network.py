"""A model that says, of each two words, how likely the first is to end up before the second.

Shapes: B sentences, W words, D the width.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from wordorder.config.models import Architecture
from wordorder.nn.batches import Batch
from wordorder.nn.device import device_of
from wordorder.nn.layers import Projection, linear, offsets
from wordorder.reorder.inputs import WordReader, word_inputs
from wordorder.text.subwords import PAD, Encoded
from wordorder.util.arrays import Array

REACH = 24
"""Words that are farther apart than this share one vector for their distance."""
HIDDEN = 48
"""Each pair of words has this many units, so it sets the memory that a long sentence takes."""
_PAIRS_AT_ONCE = 200_000


def best_bracketing(gains: Array) -> list[int]:
    """Find the best binary bracketing by CKY. `gains[w, u]` is earned if w moves behind u."""
    n = len(gains)
    sums = np.pad(gains.cumsum(0).cumsum(1), (1, 0))
    best, cuts = np.zeros((n + 1, n + 1)), np.zeros((n + 1, n + 1), int)

    def swapping(start: Array | int, cut: Array | int, end: Array | int) -> Array:
        return sums[cut, end] - sums[start, end] - sums[cut, cut] + sums[start, cut]

    for width in range(2, n + 1):
        start = np.arange(n - width + 1)[:, None]
        cut, end = start + np.arange(1, width), start + width
        totals = best[start, cut] + best[cut, end] + swapping(start, cut, end).clip(0)
        best[start, end] = totals.max(1, keepdims=True)
        cuts[start, end] = start + 1 + totals.argmax(1, keepdims=True)

    def order(start: int, end: int) -> list[int]:
        if end - start < 2:
            return list(range(start, end))
        middle = int(cuts[start, end])
        left, right = order(start, middle), order(middle, end)
        return right + left if swapping(start, middle, end) > 0 else left + right

    return order(0, n)


class Network(WordReader):
    def __init__(self, config: Architecture, vocabulary: int, states: int = 0) -> None:
        super().__init__(config, vocabulary)
        self.sides = linear(config.width, 4 * HIDDEN)
        self.distance = nn.Parameter(torch.zeros(REACH + 1, HIDDEN))
        self.weigh = nn.Linear(HIDDEN, 1)
        self.projection = Projection(states, config.width) if states else None

    def log_odds(self, first: Tensor, last: Tensor, states: Tensor | None = None) -> Tensor:
        """Given words' first and last pieces [B, W], say if w goes before u: [B, W (w), W (u)]."""
        left, right, queries, keys = self.sides(self.read(first, last, states)).chunk(4, -1)
        distances = functional.embedding(offsets(first).clamp(0, REACH), self.distance)
        hidden = functional.relu(left[:, :, None] + right[:, None] + distances)
        kept = (self.weigh(hidden)[..., 0] + queries @ keys.mT * HIDDEN**-0.5).float().triu(1)
        return kept - kept.mT

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """Take `source` and `last` (pieces of each word), and `target`: ranks from 1.

        Only pairs with two different ranks count. Their mean loss counts once for each word, so
        that long sentences, with their many distant and easy pairs, do not outweigh the rest.
        """
        ranks = batch["target"]
        scores = self.log_odds(batch["source"], batch["last"], batch.get("states"))
        before = (ranks[:, :, None] != PAD) & (ranks[:, :, None] < ranks[:, None])
        losses = (functional.softplus(-scores) * before).sum((1, 2))
        words = (batch["source"] != PAD).sum(1)
        return {"loss": losses / before.sum((1, 2)).clamp(min=1) * words}


def precedence(model: Network, sentences: Sequence[Encoded]) -> list[Tensor]:
    """Return for each sentence the log-odds [w, u] that word w goes before word u."""
    inputs = word_inputs(sentences, device_of(model))
    rows = max(1, _PAIRS_AT_ONCE // inputs[0].size(1) ** 2)
    parts = map(model.log_odds, *(each.split(rows) for each in inputs))
    matrices = (matrix for part in parts for matrix in part.cpu())
    return [m[: len(words), : len(words)] for m, words in zip(matrices, sentences, strict=True)]


def search(model: Network, sentences: Sequence[Encoded], beam: int) -> list[list[int]]:
    """The search is exact, and needs no beam."""
    gains = (1 - 2 * matrix.double().sigmoid() for matrix in precedence(model, sentences))
    return [best_bracketing(each.numpy()) for each in gains]


def sort(model: Network, sentences: Sequence[Encoded], beam: int) -> list[list[int]]:
    """For folders of earlier releases: sort by the expected number of words before each."""
    places = (matrix.sigmoid().sum(0) for matrix in precedence(model, sentences))
    return [expected.argsort(stable=True).tolist() for expected in places]
