"""Number a language's subwords."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from wordorder.util.files import PathLike, read_lines

# These have no spelling, so that `<unk>` or `</s>` in a text is a token like any other.
PAD, UNKNOWN, START, END = range(4)
RESERVED = 4

FILE = "vocabulary.txt"


class Vocabulary:
    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces = list(pieces)
        self._ids = {piece: number for number, piece in enumerate(self._pieces, RESERVED)}

    @classmethod
    def load(cls, folder: PathLike) -> Self:
        """Read a subword folder's list, in subword-nmt's format: a piece and its count a line."""
        return cls(line.rpartition(" ")[0] for line in read_lines(Path(folder, FILE)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and self._pieces == other._pieces

    def __len__(self) -> int:
        return RESERVED + len(self._pieces)

    def encode(self, pieces: Iterable[str]) -> list[int]:
        return [self._ids.get(piece, UNKNOWN) for piece in pieces]

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [self._pieces[number - RESERVED] for number in ids if number >= RESERVED]
