"""The metrics of text as functions of summed statistics, with bootstrap intervals and tests.

A row holds one sentence's statistics, say [correct, total]. An aggregate maps sums of rows
[..., k] to scores [...], say `lambda sums: sums[..., 0] / sums[..., 1]`.

`counting` makes the statistics. BLEU and chrF are computed here, for many resamples at once, since
sacrebleu's formulas take one corpus at a time.
"""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Aggregate = Callable[[Array], Array]

_ROUNDING = 1e-9
_PERCENTILES = (2.5, 97.5)
_DRAWS_AT_ONCE = 1 << 16
_DRAWS_KEPT = 1 << 20


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Difference(NamedTuple):
    delta: float
    low: float
    high: float
    p: float


def interval(rows: Array, aggregate: Aggregate, resamples: int, seed: int = 0) -> Estimate:
    """Return the score of the rows [n, k], with its 95% percentile interval."""
    rows = _checked(rows, resamples)
    scores = [aggregate(counts @ rows) for counts in _resample(len(rows), resamples, seed)]
    low, high = np.percentile(np.concatenate(scores), _PERCENTILES)
    return Estimate(float(aggregate(rows.sum(axis=0))), float(low), float(high))


def paired_test(
    rows: Array, baseline_rows: Array, aggregate: Aggregate, resamples: int, seed: int = 0
) -> Difference:
    """Return a system's score less the baseline's, with a 95% interval and a two-sided p-value.

    The interval is the bootstrap's. p is that of approximate randomisation (Riezler and Maxwell,
    2005): the share of trials, each swapping the two systems on a random half of the sentences,
    that differ as much as the systems do. Unlike the bootstrap, it holds its level at any n.
    """
    delta, deltas = _deltas(rows, baseline_rows, aggregate, resamples, seed)
    low, high = np.percentile(deltas, _PERCENTILES)
    ours, theirs = np.asarray(rows, np.float64), np.asarray(baseline_rows, np.float64)
    sums, gaps, as_large = (ours.sum(axis=0), theirs.sum(axis=0)), theirs - ours, 0
    for swaps in _resample(len(ours), resamples, seed, swaps=True):
        moved = swaps @ gaps
        trials = aggregate(sums[0] + moved) - aggregate(sums[1] - moved)
        as_large += int((np.abs(trials) >= abs(delta) - _ROUNDING).sum())
    p = (as_large + 1) / (resamples + 1)
    return Difference(delta, float(low), float(high), p)


def sacrebleu_p(
    rows: Array, baseline_rows: Array, aggregate: Aggregate, resamples: int, seed: int = 0
) -> float:
    """Return the p-value of sacrebleu's --paired-bs, which counts one tail only.

    It is the share of resamples whose absolute difference passes their mean by the real one.
    Ties count here, or a system would differ significantly from itself. The formula fails on a
    few sentences, so it gives no less than the chance of one system's winning on all of them.
    """
    delta, deltas = _deltas(rows, baseline_rows, aggregate, resamples, seed)
    sizes = np.abs(deltas)
    p = (int((sizes - sizes.mean() >= abs(delta)).sum()) + 1) / (resamples + 1)
    return max(p, 0.5 ** len(rows))


def _deltas(
    rows: Array, baseline_rows: Array, aggregate: Aggregate, resamples: int, seed: int
) -> tuple[float, Array]:
    """Return the system's score less the baseline's, on the rows and on each resample."""
    rows, baseline_rows = _checked(rows, resamples), _checked(baseline_rows, resamples)
    if rows.shape != baseline_rows.shape:
        raise ValueError(f"cannot pair rows of shapes {rows.shape} and {baseline_rows.shape}")

    def difference(counts: Array) -> Array:
        ours, theirs = aggregate(counts @ rows), aggregate(counts @ baseline_rows)
        # Rounding must not turn a tie into a win.
        return np.where(np.isclose(ours, theirs, rtol=1e-12, atol=0), 0.0, ours - theirs)

    deltas = np.concatenate([difference(c) for c in _resample(len(rows), resamples, seed)])
    return float(difference(np.ones(len(rows)))), deltas


def _checked(rows: Array, resamples: int) -> Array:
    rows = np.asarray(rows, np.float64)
    if rows.ndim != 2 or not len(rows):
        raise ValueError(f"expected rows of shape [n, k] with n > 0, not {rows.shape}")
    if resamples < 1:
        raise ValueError(f"expected at least one resample, not {resamples}")
    return rows


def _resample(n: int, resamples: int, seed: int, swaps: bool = False) -> Iterable[Array]:
    """Give how often each row is drawn, or whether it is swapped, in batches [resamples, n]."""
    return (_kept if n * resamples <= _DRAWS_KEPT else _draw)(n, resamples, seed, swaps)


@functools.lru_cache(maxsize=16)
def _kept(n: int, resamples: int, seed: int, swaps: bool) -> list[Array]:
    """Drawing is most of the work, and every system and metric on a test set draws the same."""
    return list(_draw(n, resamples, seed, swaps))


def _draw(n: int, resamples: int, seed: int, swaps: bool) -> Iterator[Array]:
    rng = np.random.default_rng(seed)
    batch = max(1, _DRAWS_AT_ONCE // n)
    for done in range(0, resamples, batch):
        size = min(batch, resamples - done)
        if swaps:
            yield rng.integers(2, size=(size, n), dtype=bool).astype(np.float64)
        else:
            cells = rng.integers(n, size=(size, n)) + n * np.arange(size)[:, None]
            yield np.bincount(cells.ravel(), minlength=size * n).reshape(size, n).astype(np.float64)


CHRF_BETA = 2  # how much more recall counts than precision
Statistics = dict[str, Array]
"""Each metric's rows [sentences, k], and under "length" the first reference's lengths."""

HEADLINE = ("bleu", "chrf", "ter", "ribes")
"""The metrics of tokenised text that get paired tests."""
EDITS = ("insertions", "deletions", "substitutions", "shifts")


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
    "bleu": Metric(bleu),
    "chrf": Metric(chrf),
    "ter": Metric(_edit_rate),
    "ribes": Metric(_mean, decimals=4),
    **{name: _edit_count(column) for column, name in enumerate(EDITS)},
    "exact": Metric(_mean),
    "permutation": Metric(_mean),
    "sacrebleu": Metric(bleu),
}


Row = dict[str, Any]

Metrics = Mapping[str, Metric] | Iterable[str]
"""Metrics under their names, or just the names of metrics of text."""

LENGTH_BINS = {
    "0": (0, 0),
    "1-5": (1, 5),
    "6-10": (6, 10),
    "11-20": (11, 20),
    "21-30": (21, 30),
    "31-40": (31, 40),
    "41+": (41, math.inf),
}


def _named(metrics: Metrics) -> Mapping[str, Metric]:
    return metrics if isinstance(metrics, Mapping) else {name: METRICS[name] for name in metrics}


def estimates(statistics: Statistics, metrics: Metrics, resamples: int) -> list[Row]:
    """Return a row for each metric: `metric value low high n`, with a 95% interval."""
    rows = []
    for name, metric in _named(metrics).items():
        estimate = interval(statistics[name], metric.aggregate, resamples)
        scores = _rounded(metric, estimate._asdict())
        rows.append({"metric": name, **scores, "n": len(statistics[name])})
    return rows


def by_length(statistics: Statistics, metrics: Metrics, resamples: int) -> list[Row]:
    """Return `estimates` for each bin of reference lengths that has sentences, as `length`."""
    rows = []
    for label, (shortest, longest) in LENGTH_BINS.items():
        chosen = (shortest <= statistics["length"]) & (statistics["length"] <= longest)
        if chosen.any():
            subset = {name: array[chosen] for name, array in statistics.items()}
            rows += [{"length": label, **row} for row in estimates(subset, metrics, resamples)]
    return rows


def differences(
    statistics: Statistics, baseline: Statistics, metrics: Metrics, resamples: int
) -> list[Row]:
    """Return a paired test for each metric: `metric delta low high p n`, system less baseline."""
    rows = []
    for name, metric in _named(metrics).items():
        delta, low, high, p = paired_test(
            statistics[name], baseline[name], metric.aggregate, resamples
        )
        scores = _rounded(metric, {"delta": delta, "low": low, "high": high})
        rows.append({"metric": name, **scores, "p": float(f"{p:.3g}"), "n": len(statistics[name])})
    return rows


def _rounded(metric: Metric, scores: dict[str, float]) -> dict[str, float]:
    # With None, `round` gives an integer; adding 0 turns -0.0 into 0.0.
    return {key: round(value, metric.decimals or None) + 0 for key, value in scores.items()}
