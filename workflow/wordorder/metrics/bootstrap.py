"""Bootstrap intervals and randomisation tests for any score that is a function of summed rows.

A row holds one sentence's statistics, say [correct, total]. An aggregate maps sums of rows
[..., k] to scores [...], say `lambda sums: sums[..., 0] / sums[..., 1]`.
"""

import functools
from collections.abc import Callable, Iterable, Iterator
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
