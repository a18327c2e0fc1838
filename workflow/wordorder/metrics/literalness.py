"""How closely a translation follows its source's order, by their links. All are times 100."""

from collections.abc import Sequence

import numpy as np

from wordorder.metrics.aggregates import Metric
from wordorder.metrics.bootstrap import Array

LAGS = (1, 3, 5, 7, 9)
JUMPS = {"≤−5": -np.inf, "−4…−2": -4, "−1": -1, "0": 0, "+1": 1, "+2…4": 2, "≥+5": 5}
"""Bins of how far the source position moves between two linked target words, by their start."""


def link_counts(links: Array, sources: int, targets: int) -> dict[str, Sequence[float]]:
    """Give one sentence's statistics, as a part and a whole, from its distinct links [L, 2]."""
    i, j = links.T
    # This is 0 for two links that share a word, and negative for two that cross.
    agreement = np.sign(i[:, None] - i) * np.sign(j[:, None] - j)
    distances = np.abs((i + 1) / max(sources, 1) - (j + 1) / max(targets, 1))
    lead, first = np.full(targets, -np.inf), np.full(targets, np.inf)
    np.maximum.at(lead, j, i - j)
    np.minimum.at(first, j, i)
    bins = np.searchsorted(list(JUMPS.values()), np.diff(first[first < np.inf]), "right") - 1
    jumps = np.bincount(bins, minlength=len(JUMPS))
    return {
        "crossings": [np.count_nonzero(agreement < 0) / 2, np.count_nonzero(agreement) / 2],
        "nm": [distances.mean(), 1] if len(links) else [0, 0],
        "usw": [sources - len(set(i)), sources],
        **{f"anticipation-{k}": [(lead >= k).sum(), targets] for k in LAGS},
        **{name: [count, len(bins)] for name, count in zip(JUMPS, jumps, strict=True)},
    }


def lrscore(order: Sequence[int], reference: Sequence[int], length: int, wanted: int) -> float:
    """Compare two orders of a source, from 0 to 1, with BLEU's penalty for a short translation."""
    places = np.argsort(reference)[list(order)]
    pairs = len(order) * (len(order) - 1) / 2
    differing = np.count_nonzero(np.triu(places[:, None] > places)) / max(pairs, 1)
    brevity = 1 if length >= wanted else np.exp(1 - wanted / length) if length else 0
    return (1 - differing**0.5) * brevity


def _percent(sums: Array) -> Array:
    return 100 * sums[..., 0] / np.maximum(sums[..., 1], 1)


ANALYSED = ("crossings", "frs", "nm", "usw", *(f"anticipation-{k}" for k in LAGS), "lrscore")
"""The metrics of an analysis. `frs` is that of `order`."""
LITERALNESS = {name: Metric(_percent) for name in (*ANALYSED, *JUMPS) if name != "frs"}
