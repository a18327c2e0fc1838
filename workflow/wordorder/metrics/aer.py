"""The alignment error rate (Och and Ney, 2003), with its precision and recall, from 0 to 100."""

from collections.abc import Hashable, Set

import numpy as np

from wordorder.metrics.aggregates import Metric
from wordorder.metrics.bootstrap import Array


def link_counts(found: Set[Hashable], sure: Set[Hashable], possible: Set[Hashable]) -> list[int]:
    """Give one sentence's statistics. A sure link is possible too, whether listed there or not."""
    return [len(found & sure), len(found & (sure | possible)), len(found), len(sure)]


def _percent(part: Array, whole: Array) -> Array:
    return 100 * part / np.maximum(whole, 1)


def _error_rate(sums: Array) -> Array:
    links = sums[..., 2] + sums[..., 3]
    return _percent(links - sums[..., 0] - sums[..., 1], links)


LINK_METRICS = {
    "aer": Metric(_error_rate),
    "precision": Metric(lambda sums: _percent(sums[..., 1], sums[..., 2])),
    "recall": Metric(lambda sums: _percent(sums[..., 0], sums[..., 3])),
}
