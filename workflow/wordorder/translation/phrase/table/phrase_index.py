"""The stored phrase table: every source phrase's entries, found by a hash of its words.

A probability takes four bytes, and has exactly the six digits of Moses' text tables: the low 20
bits are the digits, and the rest the number of decimal places. A float32 would be too narrow, since
the lexical weight of a long phrase can lie far below its range.
"""

from collections.abc import Sequence

import numpy as np

from wordorder.util.arrays import Array, Store, WordIndex, row_hashes
from wordorder.util.files import PathLike

_DIGITS = 6
_DIGIT_BITS = 20
_POWERS = np.array([float(10**places) for places in range(128)])
_TINY = 1e-120
KIND = "phrase table"
# A word's links inside a phrase are the bits of one byte.
MAX_PHRASE_LEN = 8

ENTRY = np.dtype(
    [
        ("target", np.int32, MAX_PHRASE_LEN),  # padded with zeros
        ("links", np.uint8, MAX_PHRASE_LEN),  # for each target word, its source positions
        # As decimals: p(f|e), lex(f|e), p(e|f), lex(e|f), then three orientations each way.
        ("probabilities", np.uint32, 10),
        ("counts", np.uint32, 3),  # of the target phrase, the source phrase and the pair
    ]
)


def to_decimals(probabilities: Array) -> Array:
    """Round as `%g` does. The low bits hold the digits, and the high bits the decimal places."""
    places = _DIGITS - 1 - np.floor(np.log10(probabilities.clip(min=_TINY))).astype(np.int32)
    scales = _POWERS[places]
    scaled = probabilities * scales
    digits = np.rint(scaled)
    # Next to a half, the product's own rounding error could tip the last digit.
    close = np.abs(scaled - digits) > 0.499999
    printed = [float(f"{value:g}") for value in probabilities[close].tolist()]
    digits[close] = np.rint(printed * scales[close])
    return (places.astype(np.uint32) << _DIGIT_BITS) | digits.astype(np.uint32)


def from_decimals(decimals: Array) -> Array:
    digits = decimals & ((1 << _DIGIT_BITS) - 1)
    return digits / _POWERS.take(decimals >> _DIGIT_BITS)


class PhraseTable:
    """`keys` has the hash of each entry's source phrase, in rising order."""

    def __init__(self, folder: PathLike) -> None:
        store = Store(folder, KIND)
        self.sources, self.targets = WordIndex(store, "source"), WordIndex(store, "target")
        self.keys = store.array("keys", np.uint64)
        self.entries = store.array("entries", ENTRY)

    def match(self, sentence: Sequence[str]) -> tuple[Array, Array]:
        """Give the first entry and the number of entries of each span, by [start, length - 1]."""
        words = np.append(self.sources.numbers(sentence), np.zeros(MAX_PHRASE_LEN, np.int32))
        following = words[np.arange(len(sentence))[:, None] + np.arange(MAX_PHRASE_LEN)]
        # A phrase ends before any unknown word, and with the sentence.
        possible = np.logical_and.accumulate(following > 0, axis=1)
        phrases = following[:, None, :] * np.tri(MAX_PHRASE_LEN, dtype=np.int32)
        keys = row_hashes(phrases[possible])
        first, last = np.zeros((2, *possible.shape), np.int64)
        first[possible] = np.searchsorted(self.keys, keys)
        last[possible] = np.searchsorted(self.keys, keys, side="right")
        return first, last - first
