"""Words as integers and phrases as rows of them, so that NumPy can count and look them up."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Casts for compiled code. Numba treats their results as ints, which NumPy's own types do not say.
int32: Any = np.int32
int64: Any = np.int64

# Stored tables depend on these. NumPy promises that a seed's raw stream never changes.
_FACTORS = np.asarray(np.random.PCG64(0).random_raw(32)) | np.uint64(1)


class Vocabulary(dict[str, int]):
    """Numbers words in the order in which they are first looked up."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        super().__init__((word, number) for number, word in enumerate(words))

    def __missing__(self, word: str) -> int:
        self[word] = number = len(self)
        return number


def windows(words: Array, starts: Array, lengths: Array, width: int) -> Array:
    """Return the given stretches of `words` as rows, padded with zeros."""
    columns = np.arange(width)
    return words.take(starts[:, None] + columns, mode="clip") * (columns < lengths[:, None])


def row_hashes(rows: Array) -> Array:
    """Hash rows of up to 32 integers of 32 bits. Two different rows agree about once in 2**64."""
    return np.einsum("ij,j->i", rows, _FACTORS[: rows.shape[1]], dtype=np.uint64, casting="unsafe")


def locate(sorted_keys: Array, keys: Array) -> Array:
    """Return each key's index in `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(keys.shape, -1)
    places = np.searchsorted(sorted_keys, keys).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == keys, places, -1)


def group(keys: Array) -> tuple[Array, Array]:
    """Number the distinct keys in order; return one member of each group, and each key's group."""
    distinct, groups = np.unique(keys, return_inverse=True)
    members = np.empty(len(distinct), np.int64)
    members[groups] = np.arange(len(keys))
    return members, groups


def best_of_groups(groups: Array, scores: Array, limit: int | None) -> Array:
    """Return the indices of each group's `limit` highest scores, by group and best first."""
    order = np.lexsort((-scores, groups))
    if limit is None:
        return order
    ranks = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return order[ranks < limit]


def ranges(starts: Array, lengths: Array) -> Array:
    """Concatenate `range(start, start + length)` for each pair."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - ends + lengths, lengths) + np.arange(lengths.sum())
