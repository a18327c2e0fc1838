"""Text as the statistical aligners see it: numbers, so that no word is special."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.align.links import Pair

Array = NDArray[Any]


class Numbered(NamedTuple):
    """A number for each word of some sentences, which lie end to end."""

    words: Array
    starts: Array
    """Where each sentence begins, and last of all where the text ends."""

    @property
    def sentences(self) -> int:
        return len(self.starts) - 1

    def rows(self) -> Iterator[list[int]]:
        return (self.words[start:end].tolist() for start, end in pairwise(self.starts))

    def lines(self) -> Iterator[str]:
        return (" ".join(map(str, row)) for row in self.rows())


def number_sides(pairs: Iterable[Pair]) -> tuple[Numbered, Numbered]:
    vocabularies: list[dict[str, int]] = [{}, {}]
    sides = [(known, array("i"), array("q", [0])) for known in vocabularies]
    for pair in pairs:
        for (known, numbers, starts), words in zip(sides, pair, strict=True):
            numbers.extend([known.setdefault(word, len(known)) for word in words])
            starts.append(len(numbers))
    source, target = (Numbered(np.asarray(words), np.asarray(starts)) for _, words, starts in sides)
    return source, target
