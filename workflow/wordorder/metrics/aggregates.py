"""The metrics by name, each a function of statistics summed over sentences.

That makes them cheap to resample. `counting` makes the statistics; this needs only NumPy.
"""

from dataclasses import dataclass

import numpy as np

from wordorder.metrics import ngrams
from wordorder.metrics.bootstrap import Aggregate, Array

Statistics = dict[str, Array]
"""Each metric's rows [sentences, k], and under "length" the first reference's lengths."""

HEADLINE = ("bleu", "chrf", "ter", "ribes")
"""The metrics of tokenised text that get paired tests."""
EDITS = ("insertions", "deletions", "substitutions", "shifts")


@dataclass(frozen=True)
class Metric:
    aggregate: Aggregate
    decimals: int = 2
    """How many are worth reporting; 0 for a count."""


def _mean(sums: Array) -> Array:
    return sums[..., 0] / sums[..., 1]


def _edit_rate(sums: Array) -> Array:
    edits, length = sums[..., :-1].sum(axis=-1), sums[..., -1]
    # Against references with no words at all, any edit scores 100, as in sacrebleu.
    return 100 * np.where(length > 0, edits / np.where(length > 0, length, 1), edits > 0)


def _edit_count(column: int) -> Metric:
    return Metric(lambda sums: sums[..., column], decimals=0)


METRICS: dict[str, Metric] = {
    "bleu": Metric(ngrams.bleu),
    "chrf": Metric(ngrams.chrf),
    "ter": Metric(_edit_rate),
    "ribes": Metric(_mean, decimals=4),
    **{name: _edit_count(column) for column, name in enumerate(EDITS)},
    "exact": Metric(_mean),
    "permutation": Metric(_mean),
    "sacrebleu": Metric(ngrams.bleu),
}
