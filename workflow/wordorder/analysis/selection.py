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
_LEAST_CONFIDENCE, _SHARE_OF_USUAL = 0.3, 0.6
_MOST_BINS, _FEWEST_IN_A_BIN = 100, 20


def describe(pairs: Iterable[tuple[Row, Found]], metric: LinkMetric, copies: bool) -> Array:
    """Reduce each pair to 20 bytes. Unless `copies` are meant, they get no confidence."""

    def record(row: Row, found: Found) -> tuple[object, ...]:
        parts, words = sentences(row[0], row[1], found.links), [len(side.split()) for side in row]
        linked = sum(len(set(part.i)) + len(set(part.j)) for part in parts) / max(1, sum(words))
        confidence = found.confidence * (copies or not is_copy(row[0], row[1]))
        return np.sum([metric.count(part) for part in parts], 0), words[0], linked, confidence

    return np.fromiter((record(*each) for each in pairs), _PAIR)


def well_linked(pairs: Array) -> Array:
    """Pairs that are no translations have few links, and so few that cross."""
    good = (pairs["counts"][:, 1] > 0) & (pairs["confidence"] >= _LEAST_CONFIDENCE)
    for sign in "linked", "confidence":
        good &= pairs[sign] >= _SHARE_OF_USUAL * np.percentile(pairs[sign], 75)
    return good


def lowest(pairs: Array, count: int, sign: int) -> Array:
    """Index the pairs with the lowest scores times `sign`, the same share from each length."""
    bins = min(_MOST_BINS, max(1, len(pairs) // _FEWEST_IN_A_BIN))
    edges = np.quantile(pairs["length"], np.arange(1, bins) / bins)
    groups = np.searchsorted(edges, pairs["length"])
    order = np.lexsort((-pairs["linked"], sign * percent(pairs["counts"]), groups))
    groups = groups[order]
    ranks = np.arange(len(order)) - np.searchsorted(groups, groups)
    return order[np.argsort((ranks + 0.5) / np.bincount(groups)[groups], kind="stable")[:count]]
