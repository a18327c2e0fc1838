"""Text as the aligners see it: numbers, so that no word has a meaning of its own to them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from numpy.typing import NDArray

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
