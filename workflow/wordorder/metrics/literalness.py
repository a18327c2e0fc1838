"""How closely a translation follows its source's order, by their links. All are times 100.

To add a metric, write its function here under `@metric`. The tables, the pages and `--json`
then have it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from wordorder.util.arrays import Array

JUMPS = {"≤−5": -np.inf, "−4…−2": -4, "−1": -1, "0": 0, "+1": 1, "+2…4": 2, "≥+5": 5}
"""Bins of how far the source position moves between two linked target words, by their start."""


class Sentence(NamedTuple):
    """A linked pair of sentences. Link n joins source word `i[n]` and target word `j[n]`."""

    i: Array
    j: Array
    sources: int
    targets: int
    reference: "Sentence | None" = None
    """The same source words, linked to the reference."""
    brevity: float = 1
    """BLEU's penalty for the whole line, against the reference."""

    def first_links(self) -> Array:
        """Give the first target position of each source word, or infinity if it has no link."""
        first = np.full(self.sources, np.inf)
        np.minimum.at(first, self.i, self.j)
        return first


Counts = Sequence[float]
"""A numerator and a denominator. The metric sums each over the sentences, and divides."""


def order_counts(order: Sequence[int], ranks: Sequence[int | None]) -> dict[str, Counts]:
    """Compare an order of words with their right places, where unlinked words have None.

    `tau` counts the pairs of words that are the right way round, or tie. `frs`, the fuzzy
    reordering score (Talbot et al., 2011), counts the neighbours with no break between them.
    """
    placed = np.array([ranks[i] for i in order if ranks[i] is not None], int)
    right, steps = np.triu(placed[:, None] <= placed, 1), np.diff(placed)
    return {
        "tau": [int(right.sum()), len(placed) * len(steps) // 2],
        "frs": [int(np.isin(steps, (0, 1)).sum()), len(steps)],
    }


@dataclass(frozen=True)
class LinkMetric:
    count: Callable[[Sentence], Counts]
    meaning: str
    more: str = ""
    """Words for a higher score, as in "more crossings". With them, the summary reports it."""
    less: str = ""
    in_table: bool = True
    needs_reference: bool = False
    higher_is_monotonic: bool = False


ANALYSED: dict[str, LinkMetric] = {}


def metric(name: str, meaning: str, **facts: str | bool) -> Callable[..., object]:
    def register(count: Callable[[Sentence], Counts]) -> Callable[[Sentence], Counts]:
        ANALYSED[name] = LinkMetric(count, meaning, **facts)  # type: ignore[arg-type]
        return count

    return register


@metric("crossings", "pairs of links that cross", more="more crossings", less="fewer crossings")
def crossings(s: Sentence) -> Counts:
    # This is 0 for two links that share a word, and negative for two that cross.
    agreement = np.sign(s.i[:, None] - s.i) * np.sign(s.j[:, None] - s.j)
    return np.count_nonzero(agreement < 0) / 2, np.count_nonzero(agreement) / 2


@metric(
    "frs", "neighbours in the source that stay neighbours, in their order", higher_is_monotonic=True
)
def fuzzy_reordering_score(s: Sentence) -> Counts:
    links = np.bincount(s.i, minlength=s.sources)
    means = np.bincount(s.i, s.j, s.sources)[links > 0] / links[links > 0]
    ranks = np.unique(means, return_inverse=True)[1].tolist()
    return order_counts(range(len(ranks)), ranks)["frs"]


@metric(
    "nm",
    "a link's mean distance from the diagonal, which is above 0 even where no links cross",
    more="more distance from the diagonal",
    less="less distance from the diagonal",
)
def non_monotonicity(s: Sentence) -> Counts:
    if not len(s.i):
        return 0, 0
    return np.abs((s.i + 1) / s.sources - (s.j + 1) / s.targets).mean(), 1


@metric(
    "usw",
    "source tokens that have no link",
    more="more unlinked source words",
    less="fewer unlinked source words",
)
def unlinked_source_words(s: Sentence) -> Counts:
    return s.sources - len(set(s.i)), s.sources


def anticipation(lag: int, s: Sentence) -> Counts:
    return len(set(s.j[s.i >= s.j + lag])), s.targets


for lag in 1, 3, 5, 7, 9:
    about = f"target tokens that need a source token {lag} or more places ahead"
    about += ", which also grows as a translation gets shorter"
    metric(f"anticipation-{lag}", about, in_table=lag == 3)(partial(anticipation, lag))


def _order(s: Sentence) -> Array:
    """Sort the source by each word's first link. An unlinked word follows the word before it."""
    first = s.first_links()
    previous = np.maximum.accumulate(np.where(first < np.inf, np.arange(s.sources), -1))
    return np.argsort(np.append(first, -1)[previous], kind="stable")


@metric("lrscore", "how well the order agrees with the reference's", needs_reference=True)
def lrscore(s: Sentence) -> Counts:
    assert s.reference
    places = np.argsort(_order(s.reference))[_order(s)]
    pairs = max(s.sources * (s.sources - 1) / 2, 1)
    differing = np.count_nonzero(np.triu(places[:, None] > places)) / pairs
    return ((1 - differing**0.5) * s.brevity, 1) if s.sources else (0, 0)


def jumps(s: Sentence) -> dict[str, Counts]:
    first = Sentence(s.j, s.i, s.targets, s.sources).first_links()
    bins = np.searchsorted(list(JUMPS.values()), np.diff(first[first < np.inf]), "right") - 1
    counts = np.bincount(bins, minlength=len(JUMPS))
    return {name: (count, len(bins)) for name, count in zip(JUMPS, counts, strict=True)}
