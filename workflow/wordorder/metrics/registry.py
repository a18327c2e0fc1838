"""Every metric: how it follows from the sentences' statistics, and how tables show it.

A row holds one sentence's statistics, say [correct, total]. A metric's `aggregate` maps sums of
rows [..., k] to scores [...], so that many resamples are scored at once. sacrebleu's own formulas
take one corpus at a time.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wordorder.metrics.labels import FOUND, SWAP
from wordorder.util.arrays import Array

CHRF_BETA = 2  # how much more recall counts than precision
HEADLINE = ("bleu", "chrf", "ter", "ribes")
"""The metrics of tokenised text that get paired tests."""
EDITS = ("insertions", "deletions", "substitutions", "shifts")
Aggregate = Callable[[Array], Array]


def percent(sums: Array) -> Array:
    return 100 * sums[..., 0] / np.maximum(sums[..., 1], 1)


def _mean(sums: Array) -> Array:
    return sums[..., 0] / sums[..., 1]


def _ratio(numerator: Array, denominator: Array) -> Array:
    """Divide, where a denominator of 0 comes only with a numerator of 0 and should give 0."""
    return numerator / np.where(denominator > 0, denominator, 1)


def bleu(sums: Array) -> Array:
    """Map summed statistics [..., 10] to scores [...] from 0 to 100.

    They are both lengths, the matched 1- to 4-grams, and the hypothesis's 1- to 4-grams.
    """
    length, reference_length = sums[..., 0], sums[..., 1]
    matched, total = sums[..., 2:6], sums[..., 6:10]
    # Exponential smoothing: the k-th order that has no match is credited with 1/2^k of one.
    smoothed = np.where(matched > 0, matched, 0.5 ** np.cumsum(matched == 0, axis=-1))
    precision = np.prod(smoothed / np.maximum(total, 1), axis=-1) ** 0.25
    brevity = np.exp(np.minimum(0, 1 - reference_length / np.maximum(length, 1)))
    return np.where(matched.any(axis=-1) & total.all(axis=-1), 100 * brevity * precision, 0.0)


def chrf(sums: Array) -> Array:
    """Map summed statistics [..., 18] to scores [...] from 0 to 100.

    They are the hypothesis's, the reference's and the matched character n-grams of each order.
    """
    proposed, wanted, matched = sums[..., 0::3], sums[..., 1::3], sums[..., 2::3]
    orders = ((proposed > 0) & (wanted > 0)).sum(axis=-1)
    precision = _ratio(_ratio(matched, proposed).sum(axis=-1), orders)
    recall = _ratio(_ratio(matched, wanted).sum(axis=-1), orders)
    weight = CHRF_BETA**2
    return 100 * _ratio((1 + weight) * precision * recall, weight * precision + recall)


def _edit_rate(sums: Array) -> Array:
    edits, length = sums[..., :-1].sum(axis=-1), sums[..., -1]
    # Against references with no words at all, any edit scores 100, as in sacrebleu.
    return 100 * np.where(length > 0, edits / np.where(length > 0, length, 1), edits > 0)


def _column(number: int) -> Aggregate:
    return lambda sums: sums[..., number]


@dataclass(frozen=True)
class Metric:
    heading: str
    aggregate: Aggregate = percent
    best: Callable[..., Any] | None = None
    """`max` or `min`, if a table should mark the best of its systems."""
    shown: int = 1
    """The decimals in a table for readers."""
    stored: int = 2
    """The decimals in scores.tsv."""
    size: Callable[[Array], float] = len
    """Counts what was scored, given the rows. That is the column `n`."""


_PER_ITEM = Metric("", size=lambda rows: rows[:, -1].sum())
TEXT_METRICS = {
    "bleu": Metric("BLEU", bleu, max),
    "chrf": Metric("chrF", chrf, max),
    "ter": Metric("TER", _edit_rate, min),
    "ribes": Metric("RIBES", _mean, max, shown=3, stored=4),
    **{name: Metric(name, _column(n), shown=0, stored=0) for n, name in enumerate(EDITS)},
    "exact": Metric("exact %", _mean),
    "permutation": Metric("permutation %", _mean),
    "sacrebleu": Metric("sacreBLEU", bleu, max),
}
METRICS = TEXT_METRICS | {
    "aer": Metric("AER"),
    "precision": Metric("precision"),
    "recall": Metric("recall"),
    "tau": Metric("tau", best=max),
    "frs": Metric("FRS", best=max),
    **{name: replace(_PER_ITEM, heading=name.title()) for name in ("insert", "original", "both")},
    FOUND: replace(_PER_ITEM, heading="found", best=max),
    "compression": replace(_PER_ITEM, heading="compression", aggregate=_mean, shown=2, stored=3),
}


def find_metric(name: str) -> Metric:
    """The analysis's metrics, which `literalness` counts, are all percentages."""
    if name.startswith(SWAP):
        return replace(_PER_ITEM, heading=name)
    return METRICS.get(name) or Metric(name, shown=2 if name else 1)
