"""The formulas of BLEU and chrF, for whole arrays of summed statistics.

sacrebleu's own formulas take one corpus at a time, which is slow for thousands of resamples.
"""

import numpy as np

from wordorder.metrics.bootstrap import Array

CHRF_BETA = 2  # how much more recall counts than precision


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
