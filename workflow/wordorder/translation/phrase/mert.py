"""Minimum error rate training (Och, 2003): weights under which n-best lists yield a high BLEU.

Plain MERT fits the noise of a small dev set, and strays to where the lists say nothing. So steps
are bounded, and the result is the mean of several searches on resampled dev sets. The lists say
least about the weights that keep the search in check, since they lack what those weights kept out.
So these may fall only so far at a time, and never below 0.
"""

from typing import NamedTuple

import numpy as np

from wordorder.metrics.ngrams import bleu
from wordorder.translation.phrase.features import DISTORTION, LM, ORDER, UNKNOWN_WORDS, WORDS
from wordorder.util.arrays import Array
from wordorder.util.jit import compiled

# BLEU's statistics: both lengths, then the matched and the proposed n-grams of each order.
_ORDERS = 4
_MATCHED, _PROPOSED, STATISTICS = 2, 6, 10

_SEARCHES = 4
_ROUNDS = 2
# The longest step, as a share of how far the scores of rival translations lie apart.
_REACH = 0.5
_RIDGE = 0.05
_CHECKS = [DISTORTION, LM, ORDER]
# The share of each of those weights that one round of optimising must leave.
_KEPT = 0.25


class Pool(NamedTuple):
    """Translations of a dev set. Sentence i has the rows from `bounds[i]` to `bounds[i + 1]`."""

    features: Array
    statistics: Array
    bounds: Array


@compiled
def count_matches(words: Array, lengths: Array, reference: Array, statistics: Array) -> None:
    """Write BLEU's statistics for translations laid end to end, far faster than sacrebleu could."""
    used = np.empty(len(reference), np.int64)
    origin, turn = 0, 0
    for j in range(len(reference)):
        used[j] = turn
    for row in range(len(lengths)):
        statistics[row, 0], statistics[row, 1] = lengths[row], len(reference)
        for n in range(_ORDERS):
            turn, matched = turn + 1, 0
            for i in range(origin, origin + lengths[row] - n):
                for j in range(len(reference) - n):
                    k = 0
                    while k <= n and words[i + k] == reference[j + k]:
                        k += 1
                    if k > n and used[j] != turn:
                        used[j] = turn
                        matched += 1
                        break
            statistics[row, _MATCHED + n] = matched
            statistics[row, _PROPOSED + n] = max(lengths[row] - n, 0)
        origin += lengths[row]


@compiled
def _upper_envelope(
    scores: Array, slopes: Array, bounds: Array, sentences: Array, low: float, high: float
) -> list[tuple[float, int, int]]:
    """Follow `scores + step * slopes` from `low` to `high`, and list each change of winner.

    A change is the step, the old winner's row (-1 at the start) and the new one's.
    """
    changes = []
    for sentence in sentences:
        rows = range(bounds[sentence], bounds[sentence + 1])
        step, old, winner = low, -1, bounds[sentence]
        for row in rows:
            if scores[row] + step * slopes[row] > scores[winner] + step * slopes[winner]:
                winner = row
        while winner != old:
            changes.append((step, old, winner))
            step, old = high, winner
            for row in rows:
                lead, gain = scores[old] - scores[row], slopes[row] - slopes[old]
                if (gain > 0) & (lead < step * gain):
                    step, winner = lead / gain, row
    return changes


def line_search(
    pool: Pool, scores: Array, slopes: Array, sentences: Array, low: float, high: float
) -> float:
    """Return the step from `low` to `high` with the best BLEU on these sentences, or else 0."""
    changes = np.array(_upper_envelope(scores, slopes, pool.bounds, sentences, low, high))
    steps, old, new = changes[np.argsort(changes[:, 0], kind="stable")].T
    gained, lost = pool.statistics[new.astype(int)], pool.statistics[old.astype(int)]
    sums = np.cumsum(gained - lost * (old >= 0)[:, None], axis=0, dtype=float)
    ends = np.append(steps[1:], high)
    # A sliver between changes that all but coincide is an accident of rounding.
    values = np.where(ends - steps > 1e-6 * (high - low), bleu(sums), -1)
    best, here = values.argmax(), np.searchsorted(steps, 0, side="right") - 1
    return (steps[best] + ends[best]) / 2 if values[best] > values[here] else 0.0


def _project(pool: Pool, weights: Array) -> Array:
    return np.einsum("ij,j->i", pool.features, weights.astype(np.float32)).astype(float)


def _covariance(pool: Pool) -> Array:
    """Return how the features vary together among translations of one sentence."""
    sizes = np.diff(pool.bounds)
    means = np.add.reduceat(pool.features, pool.bounds[:-1], dtype=float) / sizes[:, None]
    centred = pool.features - np.repeat(means, sizes, axis=0)
    # The cost of copying a word stays fixed, as in Moses.
    centred[:, UNKNOWN_WORDS] = 0
    return np.einsum("ij,ik->jk", centred, centred) / len(centred)


def _room(slack: Array, direction: Array, reach: float) -> tuple[float, float]:
    """Return the lowest and the highest step within `reach` that take no `slack` below 0."""
    rising, falling = direction > 0, direction < 0
    slack = slack.clip(min=0)
    return (
        np.max(-slack[rising] / direction[rising], initial=-reach),
        np.min(-slack[falling] / direction[falling], initial=reach),
    )


def _climb(
    pool: Pool, start: Array, axes: Array, reach: float, random: np.random.Generator
) -> Array:
    """Search along random rotations of the axes, on a resample of the sentences."""
    sentences = random.integers(len(pool.bounds) - 1, size=len(pool.bounds) - 1)
    weights, scores = start.copy(), _project(pool, start)
    for _ in range(_ROUNDS):
        rotation = np.linalg.qr(random.normal(size=(len(axes), len(axes)))).Q
        for direction in rotation @ axes:
            slopes = _project(pool, direction)
            room = _room(weights[_CHECKS] - _KEPT * start[_CHECKS], direction[_CHECKS], reach)
            step = line_search(pool, scores, slopes, sentences, *room)
            weights += step * direction
            scores += step * slopes
    return weights


def optimise(pool: Pool, start: Array, random: np.random.Generator, trust: float = 1) -> Array:
    """Return better weights. They keep the overall size, on which the beam threshold depends.

    A `trust` below 1 shortens the steps.
    """
    covariance = _covariance(pool)
    variances, score_variance = covariance.diagonal(), start @ covariance @ start
    if score_variance < 1e-9:
        return start
    spread, free = np.sqrt(score_variance), np.flatnonzero(variances > 1e-12)

    # Features rise and fall together, mostly with length. Along these axes they do not, and a
    # step of 1 moves the scores of rival translations apart by about 1.
    damped = (covariance + _RIDGE * np.diag(variances))[np.ix_(free, free)]
    axes = np.linalg.inv(np.linalg.cholesky(damped)) @ np.eye(len(start))[free]
    found = [_climb(pool, start, axes, trust * _REACH * spread, random) for _ in range(_SEARCHES)]
    weights = np.mean(found, axis=0)

    # A mean of good weights need not give the right length, so set that last, on all sentences.
    if WORDS in free:
        slopes, everything = pool.features[:, WORDS].astype(float), np.arange(len(pool.bounds) - 1)
        reach = spread / np.sqrt(variances[WORDS])
        weights[WORDS] += line_search(
            pool, _project(pool, weights), slopes, everything, -reach, reach
        )
    weights[free] *= np.abs(start[free]).sum() / np.abs(weights[free]).sum()
    return weights
