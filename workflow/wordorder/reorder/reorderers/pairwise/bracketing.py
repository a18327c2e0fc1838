"""The best order that nested swaps of neighbouring spans can reach (Tromble and Eisner, 2009)."""

import numpy as np

from wordorder.util.arrays import Array


def best_bracketing(gains: Array) -> list[int]:
    """Take what is gained [w, u] by putting word w after a later word u. This is CKY, in n³."""
    n = len(gains)
    sums = np.pad(gains.cumsum(0).cumsum(1), (1, 0))
    best, cuts = np.zeros((n + 1, n + 1)), np.zeros((n + 1, n + 1), int)

    def swapping(start: Array | int, cut: Array | int, end: Array | int) -> Array:
        return sums[cut, end] - sums[start, end] - sums[cut, cut] + sums[start, cut]

    for width in range(2, n + 1):
        start = np.arange(n - width + 1)[:, None]
        cut, end = start + np.arange(1, width), start + width
        totals = best[start, cut] + best[cut, end] + swapping(start, cut, end).clip(0)
        best[start, end] = totals.max(1, keepdims=True)
        cuts[start, end] = start + 1 + totals.argmax(1, keepdims=True)

    def order(start: int, end: int) -> list[int]:
        if end - start < 2:
            return list(range(start, end))
        middle = int(cuts[start, end])
        left, right = order(start, middle), order(middle, end)
        return right + left if swapping(start, middle, end) > 0 else left + right

    return order(0, n)
