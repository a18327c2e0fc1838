"""Bootstrap intervals and paired tests for any score that is a function of summed rows.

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

    Both are scored on the same resamples. p is twice the share of them on the rarer side of
    zero, ties included, so it falls below 0.05 about when the interval leaves zero out. It is
    never less than 2 / (resamples + 1).
    """
    delta, deltas = _deltas(rows, baseline_rows, aggregate, resamples, seed)
    low, high = np.percentile(deltas, _PERCENTILES)
    rarer = int(min((deltas <= 0).sum(), (deltas >= 0).sum()))
    p = min(1.0, 2 * (rarer + 1) / (resamples + 1))
    return Difference(delta, float(low), float(high), p)


def sacrebleu_p(
    rows: Array, baseline_rows: Array, aggregate: Aggregate, resamples: int, seed: int = 0
) -> float:
    """Return the p-value of sacrebleu's --paired-bs, which counts one tail only.

    It is the share of resamples whose absolute difference passes their mean by the real one.
    Ties count here, or a system would differ significantly from itself.
    """
    delta, deltas = _deltas(rows, baseline_rows, aggregate, resamples, seed)
    sizes = np.abs(deltas)
    return (int((sizes - sizes.mean() >= abs(delta)).sum()) + 1) / (resamples + 1)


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


def _resample(n: int, resamples: int, seed: int) -> Iterable[Array]:
    """Give how often each row is drawn, in batches [resamples, n] of bounded size."""
    return (_kept if n * resamples <= _DRAWS_KEPT else _draw)(n, resamples, seed)


@functools.lru_cache(maxsize=12)
def _kept(n: int, resamples: int, seed: int) -> list[Array]:
    """Drawing is most of the work, and every system and metric on a test set draws the same."""
    return list(_draw(n, resamples, seed))


def _draw(n: int, resamples: int, seed: int) -> Iterator[Array]:
    rng = np.random.default_rng(seed)
    batch = max(1, _DRAWS_AT_ONCE // n)
    for done in range(0, resamples, batch):
        size = min(batch, resamples - done)
        cells = rng.integers(n, size=(size, n)) + n * np.arange(size)[:, None]
        yield np.bincount(cells.ravel(), minlength=size * n).reshape(size, n).astype(np.float64)
