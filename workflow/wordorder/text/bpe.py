"""Byte-pair encoding (Sennrich et al., 2016), in subword-nmt's file formats."""

import functools
import io
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import redirect_stderr
from typing import Self

from subword_nmt import apply_bpe, learn_bpe

from wordorder.errors import UserError
from wordorder.util.files import PathLike, read_lines, write_lines, writing
from wordorder.util.parallel import chunked, ordered_map

Pair = tuple[str, str]

MARKER = "@@"
_HEADER = "#version: 0.2"
_VERSIONS = {"#version: 0.1": (0, 1), _HEADER: (0, 2)}
_CACHED_WORDS = 500_000


class Bpe:
    """Splits words into pieces by a list of merges, the earliest first."""

    def __init__(self, merges: Iterable[Pair], version: tuple[int, int] = (0, 2)) -> None:
        self._ranks = {pair: rank for rank, pair in enumerate(dict.fromkeys(merges))}
        self._version = version
        self.split_word = functools.lru_cache(_CACHED_WORDS)(self._split)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls.parse(read_lines(path), path)

    @classmethod
    def parse(cls, lines: Iterable[str], path: PathLike) -> Self:
        """Read subword-nmt codes. Those with no header are in its first format."""
        merges, version = [], (0, 1)
        for number, line in enumerate(lines, 1):
            line = line.strip("\ufeff\r ")
            if number == 1 and line in _VERSIONS:
                version = _VERSIONS[line]
            elif len(symbols := line.split(" ")) == 2:
                merges.append((symbols[0], symbols[1]))
            elif line:
                raise UserError(
                    f"{path}, line {number}: '{line}' is not a BPE merge. Give a codes file as "
                    "subword-nmt writes it, with two symbols a line."
                )
        return cls(merges, version)

    def _split(self, word: str) -> tuple[str, ...]:
        """Return a word's pieces, with the marker on all but the last."""
        *inner, last = apply_bpe.encode(word, self._ranks, {}, None, MARKER, self._version, {})
        if continues(last):
            # The word's own `@@` would read as a marker, so it is cut in two.
            inner, last = [*inner, last[:-1]], last[-1]
        return (*(piece + MARKER for piece in inner), last)

    def encode(self, words: Iterable[str]) -> list[str]:
        return [piece for word in words for piece in self.split_word(word)]


def continues(piece: str) -> bool:
    """Tell whether the word goes on after this piece."""
    return piece.endswith(MARKER)


def decode(pieces: Iterable[str]) -> list[str]:
    """Join pieces into words. A word left open at the end loses its marker."""
    words, word = [], ""
    for piece in pieces:
        word += piece.removesuffix(MARKER)
        if not continues(piece):
            words.append(word)
            word = ""
    return [*words, word] if word else words


def _count_words(texts: Sequence[PathLike], workers: int) -> Counter[str]:
    blocks = map(" ".join, chunked(itertools.chain(*map(read_lines, texts)), 50_000))
    counts: Counter[str] = Counter()
    for part in ordered_map(lambda block: Counter(block.split()), blocks, workers, 1):
        counts.update(part)
    return counts


def learn_codes(texts: Sequence[PathLike], merges: int, codes: PathLike, workers: int = 1) -> None:
    """Write up to `merges` merges, learnt from all the texts together."""
    counts = _count_words(texts, workers)
    with writing(codes) as file, redirect_stderr(io.StringIO()):  # It draws a progress bar there.
        if any(word[1:] for word in counts):
            learn_bpe.learn_bpe([f"{w} {n}" for w, n in counts.items()], file, merges, is_dict=True)
        else:  # subword-nmt fails if there is nothing to merge.
            print(_HEADER, file=file)


def count_pieces(
    texts: Sequence[PathLike], codes: PathLike, output: PathLike, workers: int = 1
) -> None:
    """Write the vocabulary that texts of whole words have once encoded, the commonest first."""
    words, counts = _count_words(texts, workers), Counter[str]()
    split = ordered_map(Bpe.load(codes).split_word, words, workers)
    for pieces, count in zip(split, words.values(), strict=True):
        for piece in pieces:
            counts[piece] += count
    ranked = sorted(counts, key=lambda piece: (-counts[piece], piece))
    write_lines(output, (f"{piece} {counts[piece]}" for piece in ranked))
