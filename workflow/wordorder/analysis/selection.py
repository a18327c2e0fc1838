"""Choose the most monotonic pairs of a corpus, without favouring short or badly linked ones."""

from collections.abc import Iterable

import numpy as np

from wordorder.align.aligner import Found, Row
from wordorder.analysis.measure import sentences
from wordorder.analysis.screening import is_copy
from wordorder.metrics.literalness import LinkMetric
from wordorder.metrics.registry import percent
from wordorder.util.arrays import Array

_PAIR = [("counts", "f4", 2), ("length", "i4"), ("linked", "f4"), ("confidence", "f4")]
_MIN_CONFIDENCE, _MIN_SHARE_OF_TYPICAL = 0.3, 0.6
_MAX_BINS, _MIN_BIN_SIZE = 100, 20


def describe(pairs: Iterable[tuple[Row, Found]], metric: LinkMetric, copies: bool) -> Array:
    """Summarise each pair in 20 bytes. A copied line gets confidence 0, unless `copies`."""

    def record(row: Row, found: Found) -> tuple[object, ...]:
        parts, words = sentences(row[0], row[1], found.links), [len(side.split()) for side in row]
        linked = sum(len(set(part.i)) + len(set(part.j)) for part in parts) / max(1, sum(words))
        confidence = found.confidence * (copies or not is_copy(row[0], row[1]))
        return np.sum([metric.count(part) for part in parts], 0), words[0], linked, confidence

    return np.fromiter((record(*each) for each in pairs), _PAIR)


def well_linked(pairs: Array) -> Array:
    """Mark the pairs with enough links. Others have few crossings, and so look monotonic."""
    good = (pairs["counts"][:, 1] > 0) & (pairs["confidence"] >= _MIN_CONFIDENCE)
    for sign in "linked", "confidence":
        good &= pairs[sign] >= _MIN_SHARE_OF_TYPICAL * np.percentile(pairs[sign], 75)
    return good


def lowest(pairs: Array, count: int, sign: int) -> Array:
    """Index the pairs with the lowest scores times `sign`, the same share from each length."""
    bins = min(_MAX_BINS, max(1, len(pairs) // _MIN_BIN_SIZE))
    edges = np.quantile(pairs["length"], np.arange(1, bins) / bins)
    groups = np.searchsorted(edges, pairs["length"])
    order = np.lexsort((-pairs["linked"], sign * percent(pairs["counts"]), groups))
    groups = groups[order]
    ranks = np.arange(len(order)) - np.searchsorted(groups, groups)
    return order[np.argsort((ranks + 0.5) / np.bincount(groups)[groups], kind="stable")[:count]]
