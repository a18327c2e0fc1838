"""Turn words into the numbers that a network reads, and back."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from wordorder.config.sections import Language
from wordorder.text import bpe
from wordorder.text.pipeline import Pipeline, save_pipeline
from wordorder.util.files import PathLike, read_lines, replacing

# These have no spelling, so that `<unk>` or `</s>` in a text is a token like any other.
PAD, UNKNOWN, START, END = range(4)
RESERVED = 4

FILE = "vocabulary.txt"
Encoded = Sequence[Sequence[int]]
"""A sentence as the ids of each word's pieces."""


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


class Framed(NamedTuple):
    """A sentence as an encoder wants it: each word's pieces, between two runs of markers."""

    before: Sequence[int]
    words: Encoded
    after: Sequence[int]


@dataclass(frozen=True)
class Subwords:
    """A language's text pipeline and vocabulary, which share a folder."""

    pipeline: Pipeline
    vocabulary: Vocabulary

    @classmethod
    def load(cls, folder: PathLike) -> Self:
        return cls(Pipeline.load(folder), Vocabulary.load(folder))

    def encode_words(self, words: Iterable[str]) -> list[list[int]]:
        """Return the ids of each word's pieces."""
        return [self.vocabulary.encode(self.pipeline.bpe.split_word(word)) for word in words]

    def encode(self, words: Iterable[str]) -> list[int]:
        return self.vocabulary.encode(self.pipeline.bpe.encode(words))

    def decode(self, ids: Iterable[int]) -> list[str]:
        return bpe.decode(self.vocabulary.decode(ids))


def flatten(words: Iterable[Sequence[int]]) -> list[int]:
    return list(itertools.chain.from_iterable(words))


def save_subwords(
    folder: PathLike,
    language: Language,
    truecaser: PathLike,
    codes: PathLike,
    texts: Sequence[PathLike],
    workers: int = 1,
    conventions: PathLike | None = None,
) -> None:
    """Write a subword folder, whose vocabulary is the pieces of `texts`."""
    with replacing(folder) as temporary:
        save_pipeline(temporary, language, truecaser, codes, conventions)
        bpe.count_pieces(texts, codes, temporary / FILE, workers)
