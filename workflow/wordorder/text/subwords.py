"""Turn words into the numbers that a network reads, and back."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from wordorder.config.sections import Language
from wordorder.text import bpe
from wordorder.text.pipeline import Pipeline, save_pipeline
from wordorder.text.vocabulary import FILE, Vocabulary
from wordorder.util.files import PathLike, replacing

Encoded = Sequence[Sequence[int]]
"""A sentence as the ids of each word's pieces."""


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
    habits: PathLike | None = None,
) -> None:
    """Write a subword folder, whose vocabulary is the pieces of `texts`."""
    with replacing(folder) as temporary:
        save_pipeline(temporary, language, truecaser, codes, habits)
        bpe.count_pieces(texts, codes, temporary / FILE, workers)
