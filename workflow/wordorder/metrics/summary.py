"""Give scores their bootstrap intervals and paired tests, from the sentences' statistics."""

import functools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from wordorder.metrics.registry import Aggregate, find_metric
from wordorder.util.arrays import Array

Row = dict[str, Any]
Statistics = dict[str, Array]
"""Each metric's rows [sentences, k], and under "length" the first reference's lengths."""

_ROUNDING = 1e-9
_PERCENTILES = (2.5, 97.5)
_DRAWS_AT_ONCE = 1 << 16
_MAX_CACHED_DRAWS = 1 << 20


def interval(rows: Array, aggregate: Aggregate, resamples: int, seed: int = 0) -> Row:
    """Return the score of the rows [n, k], with its 95% percentile interval."""
    rows = np.asarray(rows, np.float64)
    scores = [aggregate(counts @ rows) for counts in _resample(len(rows), resamples, seed)]
    low, high = np.percentile(np.concatenate(scores), _PERCENTILES)
    return {"value": float(aggregate(rows.sum(axis=0))), "low": float(low), "high": float(high)}


def paired_test(
    rows: Array, baseline_rows: Array, aggregate: Aggregate, resamples: int, seed: int = 0
) -> Row:
    """Return a system's score minus the baseline's, with a 95% interval and a two-sided p-value.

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
    return {"delta": delta, "low": float(low), "high": float(high), "p": p}


def sacrebleu_p(
    rows: Array, baseline_rows: Array, aggregate: Aggregate, resamples: int, seed: int = 0
) -> float:
    """Return the p-value of sacrebleu's --paired-bs, which counts one tail only.

    It is the share of resamples in which |delta| - mean(|delta|) is at least the observed |delta|.
    Ties count here, or a system would differ significantly from itself. The formula fails on a
    few sentences, so p is at least 0.5 ** n, the chance that one system wins on all of them.
    """
    delta, deltas = _deltas(rows, baseline_rows, aggregate, resamples, seed)
    sizes = np.abs(deltas)
    p = (int((sizes - sizes.mean() >= abs(delta)).sum()) + 1) / (resamples + 1)
    return max(p, 0.5 ** len(rows))


def _deltas(
    rows: Array, baseline_rows: Array, aggregate: Aggregate, resamples: int, seed: int
) -> tuple[float, Array]:
    """Return the system's score minus the baseline's, on the rows and on each resample."""

    def delta(counts: Array) -> Array:
        ours, theirs = aggregate(counts @ rows), aggregate(counts @ baseline_rows)
        # Rounding must not turn a tie into a win.
        return np.where(np.isclose(ours, theirs, rtol=1e-12, atol=0), 0.0, ours - theirs)

    deltas = np.concatenate([delta(c) for c in _resample(len(rows), resamples, seed)])
    return float(delta(np.ones(len(rows)))), deltas


def _resample(n: int, resamples: int, seed: int, swaps: bool = False) -> Iterable[Array]:
    """Give how often each row is drawn, or whether it is swapped, in batches [resamples, n]."""
    return (_cached_draws if n * resamples <= _MAX_CACHED_DRAWS else _draw)(
        n, resamples, seed, swaps
    )


@functools.lru_cache(maxsize=16)
def _cached_draws(n: int, resamples: int, seed: int, swaps: bool) -> list[Array]:
    """Cache the draws, which take most of the time and are the same for a whole test set."""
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


LENGTH_BINS = {
    "0": (0, 0),
    "1-5": (1, 5),
    "6-10": (6, 10),
    "11-20": (11, 20),
    "21-30": (21, 30),
    "31-40": (31, 40),
    "41+": (41, math.inf),
}


def _row(name: str, rows: Array, scores: Row) -> Row:
    metric = find_metric(name)
    # With None, `round` gives an integer; adding 0 turns -0.0 into 0.0.
    rounded = {key: round(value, metric.stored or None) + 0 for key, value in scores.items()}
    p = {"p": float(f"{scores['p']:.3g}")} if "p" in scores else {}
    return {"metric": name, **rounded, **p, "n": int(metric.size(rows))}


def estimate(statistics: Statistics, metric: str, resamples: int) -> Row:
    """Return the row `metric value low high n`, with a 95% interval."""
    rows = statistics[metric]
    return _row(metric, rows, interval(rows, find_metric(metric).aggregate, resamples))


def estimates(statistics: Statistics, metrics: Iterable[str], resamples: int) -> list[Row]:
    return [estimate(statistics, metric, resamples) for metric in metrics]


def by_length(statistics: Statistics, metrics: Sequence[str], resamples: int) -> Iterator[Row]:
    """Yield `estimates` for each bin of reference lengths that has sentences, as `length`."""
    for label, (shortest, longest) in LENGTH_BINS.items():
        chosen = (shortest <= statistics["length"]) & (statistics["length"] <= longest)
        if chosen.any():
            subset = {name: array[chosen] for name, array in statistics.items()}
            yield from ({"length": label, **row} for row in estimates(subset, metrics, resamples))


def difference(statistics: Statistics, baseline: Statistics, metric: str, resamples: int) -> Row:
    """Return the paired test `metric delta low high p n`, of the system minus the baseline."""
    rows, aggregate = statistics[metric], find_metric(metric).aggregate
    return _row(metric, rows, paired_test(rows, baseline[metric], aggregate, resamples))
