"""Translation edit rate (Snover et al., 2006): edit distance in which a block move costs one.

Finding the best moves is NP-hard, so TER is defined by a greedy search: make the shift that
lowers the edit distance most, until none does. The search's limits and tie-breaks are part of
the metric. These are sacrebleu's, so the totals are too.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.util.jit import kernel

MAX_BLOCK = 10  # words in one shift
MAX_JUMP = 50  # words between a block and its match in the reference
MAX_TRIALS = 1000  # shifts tried for one sentence
BAND = 25  # cells computed on each side of the edit table's diagonal

_PAIR, _INSERTION, _DELETION = range(3)
_UNREACHABLE = 1 << 40

Integers = NDArray[np.int64]


class Edits(NamedTuple):
    """As in tercom, an insertion is a surplus hypothesis word and a deletion a missing one."""

    insertions: int
    deletions: int
    substitutions: int
    shifts: int


class _Table(NamedTuple):
    """A band of the edit table. Row i covers the reference prefixes from low[i] up to high[i]."""

    low: Integers
    high: Integers
    steps: NDArray[np.int8]  # [i, j - low[i]]: the last step of the best path to cell (i, j)
    costs: Integers  # [j]: the row being filled


class _Alignment(NamedTuple):
    wrong: NDArray[np.bool_]  # [hypothesis word]: it has no equal partner
    missed: NDArray[np.bool_]  # [reference word]: likewise
    reached: Integers  # [j]: the hypothesis words used up by the first j reference words


def count_edits(hypothesis: Sequence[str], reference: Sequence[str]) -> Edits:
    """Count one sentence's edits. TER is their sum over the length of the reference."""
    if not hypothesis or not reference:
        return Edits(len(hypothesis), len(reference), 0, 0)
    ids = {word: number for number, word in enumerate(reference)}
    words = np.array([ids.get(word, -1) for word in hypothesis], np.int64)
    goal = np.array([ids[word] for word in reference], np.int64)
    n, m = len(words), len(goal)
    table = _empty_table(n, m)
    alignment = _Alignment(np.empty(n, np.bool_), np.empty(m, np.bool_), np.zeros(m + 1, np.int64))
    shifted = np.empty_like(words)

    shifts, budget = 0, MAX_TRIALS
    while True:
        distance = _distance(words, goal, table)
        insertions = _trace(words, goal, table, alignment)
        best, budget = _best_shift(words, goal, table, alignment, budget, shifted)
        if best >= distance:
            deletions = insertions + m - n
            return Edits(insertions, deletions, distance - insertions - deletions, shifts)
        words, shifted = shifted, words
        shifts += 1


def _empty_table(n: int, m: int) -> _Table:
    slope = m / n
    # On a steep diagonal, the usual band would leave gaps between one row and the next.
    band = BAND if slope <= 2 * BAND else math.ceil(slope / 2 + BAND)
    diagonal = (np.arange(n + 1) * slope).astype(np.int64)
    low, high = np.maximum(diagonal - band, 0), np.minimum(diagonal + band, m + 1)
    high[0] = m + 1
    return _Table(low, high, np.empty((n + 1, 2 * band), np.int8), np.empty(m + 1, np.int64))


@kernel
def _distance(words: Integers, goal: Integers, table: _Table) -> int:
    """Fill the table, and return the edit distance without shifts."""
    low, high, steps, costs = table
    for j in range(len(costs)):
        costs[j] = j
    for i in range(1, len(words) + 1):
        corner = costs[low[i] - 1] if low[i] > low[i - 1] else _UNREACHABLE
        left = _UNREACHABLE
        for j in range(low[i], high[i]):
            above = costs[j] if j < high[i - 1] else _UNREACHABLE
            cost, step = corner + (j > 0 and words[i - 1] != goal[j - 1]), _PAIR
            if above + 1 < cost:
                cost, step = above + 1, _INSERTION
            if left + 1 < cost:
                cost, step = left + 1, _DELETION
            costs[j], steps[i, j - low[i]] = cost, step
            corner, left = above, cost
    return costs[len(goal)]


@kernel
def _trace(words: Integers, goal: Integers, table: _Table, alignment: _Alignment) -> int:
    """Fill the alignment from the table's best path, and return its number of insertions."""
    wrong, missed, reached = alignment
    i, j, insertions = len(words), len(goal), 0
    while i > 0 or j > 0:
        step = table.steps[i, j - table.low[i]] if i > 0 else _DELETION
        if step == _INSERTION:
            i -= 1
            wrong[i] = True
            insertions += 1
            continue
        reached[j] = i
        j -= 1
        missed[j] = True
        if step == _PAIR:
            i -= 1
            wrong[i] = missed[j] = words[i] != goal[j]
    return insertions


@kernel
def _shift(words: Integers, start: int, size: int, gap: int, result: Integers) -> None:
    """Move the block of `size` words at `start` to the gap before word `gap`."""
    # A gap that touches the block moves it right by as far as the gap is from its start.
    landing = gap - size if gap > start + size else min(gap, len(words) - size)
    for i in range(len(words)):
        if landing <= i < landing + size:
            result[i] = words[start + i - landing]
        else:
            other = i if i < landing else i - size
            result[i] = words[other if other < start else other + size]


@kernel
def _best_shift(
    words: Integers,
    goal: Integers,
    table: _Table,
    alignment: _Alignment,
    budget: int,
    result: Integers,
) -> tuple[int, int]:
    """Write the best shifted sentence to `result`; return its distance and the trials left.

    A block may move if it equals a stretch of the reference and both hold an error. It is tried
    at each gap that is aligned with that stretch. Ties go to the longest block, then the
    earliest, then the earliest gap. With no shift to try, or if the trials run out, the distance
    is unreachable.
    """
    wrong, missed, reached = alignment
    best = (_UNREACHABLE, 0, 0, 0)
    for start in range(len(words)):
        for match in range(max(0, start - MAX_JUMP), min(len(goal), start + MAX_JUMP + 1)):
            any_wrong = any_missed = False
            for size in range(1, min(MAX_BLOCK, len(words) - start, len(goal) - match) + 1):
                if words[start + size - 1] != goal[match + size - 1]:
                    break
                any_wrong |= wrong[start + size - 1]
                any_missed |= missed[match + size - 1]
                if not (any_wrong and any_missed) or start < reached[match + 1] <= start + size:
                    continue
                for j in range(match, match + size + 1):
                    if j > match and reached[j] == reached[j - 1]:
                        continue
                    _shift(words, start, size, reached[j], result)
                    trial = (_distance(result, goal, table), -size, start, reached[j])
                    if trial < best:
                        best = trial
                    budget -= 1
                    if budget == 0:
                        return _UNREACHABLE, budget
    distance, minus_size, start, gap = best
    _shift(words, start, -minus_size, gap, result)
    return distance, budget
