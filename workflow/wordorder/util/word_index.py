"""A vocabulary on disk, which is searched where it lies rather than loaded."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from wordorder.util.arrays import Array, locate
from wordorder.util.mapped import Store, append


def _hashes(words: Iterable[str]) -> Array:
    digests = (hashlib.blake2b(word.encode(), digest_size=8).digest() for word in words)
    return np.frombuffer(b"".join(digests), np.uint64)


def write_word_index(folder: Path, name: str, words: list[str]) -> None:
    """Store words, each of which has its place in the list as its number."""
    spellings, hashes = [word.encode() for word in words], _hashes(words)
    order = np.argsort(hashes)
    append(folder, f"{name}-text", np.frombuffer(b"".join(spellings), np.uint8))
    append(folder, f"{name}-starts", np.cumsum([0, *map(len, spellings)], dtype=np.int64))
    append(folder, f"{name}-hashes", hashes[order])
    append(folder, f"{name}-numbers", order.astype(np.int32))


class WordIndex:
    def __init__(self, store: Store, name: str) -> None:
        self._text = store.array(f"{name}-text", np.uint8).data
        self._starts = store.array(f"{name}-starts", np.int64)
        self._hashes = store.array(f"{name}-hashes", np.uint64)
        self._numbers = store.array(f"{name}-numbers", np.int32)

    def __len__(self) -> int:
        return len(self._numbers)

    def numbers(self, words: Iterable[str]) -> Array:
        """Return each word's number. A word that is not listed gets 0."""
        places = locate(self._hashes, _hashes(words))
        return np.where(places >= 0, self._numbers[places], 0)

    def words(self, numbers: Array) -> list[str]:
        spans = zip(self._starts[numbers].tolist(), self._starts[numbers + 1].tolist(), strict=True)
        return [str(self._text[start:end], "utf-8") for start, end in spans]
