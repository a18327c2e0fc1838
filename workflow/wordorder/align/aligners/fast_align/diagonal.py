"""fast_align's prior: a link is less likely the farther it lies from the diagonal.

Word j of m comes from word i of n with a weight of exp(-tension * |i/n - j/m|), counting from 1.
On either side of the diagonal these weights are a geometric series.
"""

import math

import numpy as np

from wordorder.align.numbered import Array
from wordorder.util.jit import inlined, kernel

FIRST_TENSION = 4.0
_LEAST, _MOST = 0.1, 14.0
_STEPS, _STEP_SIZE = 8, 20.0
_ENDLESS = 1 << 30


@inlined
def distance(i: int, n: int, j: int, m: int) -> float:
    return abs(i / n - j / m)


@kernel
def _series(first: float, gap: float, count: int, tension: float) -> tuple[float, float]:
    """Sum the weights of evenly spaced distances, and the weights times the distances."""
    ratio, beyond = math.exp(-tension * gap), math.exp(-tension * gap * count)
    plain = (1 - beyond) / (1 - ratio)
    by_rank = (ratio * plain - count * beyond) / (1 - ratio)
    scale = math.exp(-tension * first)
    return scale * plain, scale * (first * plain + gap * by_rank)


@kernel
def sums(n: int, j: int, m: int, tension: float) -> tuple[float, float]:
    """Sum the weights of all n places that word j may come from, and their weighted distances."""
    below = j * n // m
    above = n - below if below <= n else _ENDLESS
    left = _series(distance(below, n, j, m), 1 / n, below, tension)
    right = _series(distance(below + 1, n, j, m), 1 / n, above, tension)
    return left[0] + right[0], left[1] + right[1]


@kernel
def _expected_distance(shapes: Array, counts: Array, tension: float) -> float:
    total = 0.0
    for k in range(len(counts)):
        n, m = shapes[k, 0], shapes[k, 1]
        for j in range(1, m + 1):
            # The original program exchanges the lengths in the divisor. So do we, to get its links.
            total += counts[k] * sums(n, j, m, tension)[1] / sums(m, j, n, tension)[0]
    return total


def fit_tension(tension: float, observed: float, given: Array, generated: Array) -> float:
    """Move the tension towards where the prior expects the `observed` sum of distances.

    `given` and `generated` are the lengths of each pair's two sentences.
    """
    keys, counts = np.unique((given << 32) | generated, return_counts=True)
    shapes, words = np.column_stack(np.divmod(keys, 1 << 32)), generated.sum()
    for _ in range(_STEPS):
        excess = (_expected_distance(shapes, counts, tension) - observed) / words
        tension = min(max(tension + _STEP_SIZE * excess, _LEAST), _MOST)
    return tension
