"""Byte-pair encoding (Sennrich et al., 2016), in subword-nmt's file formats."""

import functools
import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

from subword_nmt import apply_bpe

from wordorder.errors import UserError
from wordorder.util.files import PathLike, read_lines, write_lines
from wordorder.util.parallel import chunked, ordered_map

Pair = tuple[str, str]

MARKER = "@@"
_END_OF_WORD = "</w>"
_HEADER = "#version: 0.2"
_VERSIONS = {"#version: 0.1": (0, 1), _HEADER: (0, 2)}
_MIN_PAIR_COUNT = 2
_CACHED_WORDS = 500_000


class Bpe:
    """Splits words into pieces by a list of merges, the earliest first."""

    def __init__(self, merges: Iterable[Pair], version: tuple[int, int] = (0, 2)) -> None:
        self._ranks = {pair: rank for rank, pair in enumerate(dict.fromkeys(merges))}
        self._version = version
        self._cache: dict[str, tuple[str, ...]] = {}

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

    def split_word(self, word: str) -> tuple[str, ...]:
        """Return a word's pieces, with the marker on all but the last."""
        if word not in self._cache:
            if len(self._cache) >= _CACHED_WORDS:
                self._cache.clear()
            self._cache[word] = self._split(word)
        return self._cache[word]

    def _split(self, word: str) -> tuple[str, ...]:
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


def _descending(symbol: str) -> bytes:
    """Return a key that sorts symbols backwards, since `heapq` pops the least."""
    return bytes(254 - byte for byte in symbol.encode()) + b"\xff"


def learn_merges(word_counts: Mapping[str, int]) -> Iterator[Pair]:
    """Yield subword-nmt's merges: the commonest pair each time, and of equals the last in order.

    subword-nmt scans its pairs for every merge; a heap finds the same ones sooner.
    """
    words = [[*word[:-1], word[-1] + _END_OF_WORD] for word in word_counts]
    weight = list(word_counts.values()).__getitem__
    # For each pair, a word's index for every place where the pair stands, or once stood.
    places: defaultdict[Pair, list[int]] = defaultdict(list)
    for index, word in enumerate(words):
        for pair in itertools.pairwise(word):
            places[pair].append(index)
    counts = defaultdict(int, {pair: sum(map(weight, places[pair])) for pair in places})

    heap: list[tuple[int, bytes, Pair]] = []
    descending = functools.cache(_descending)

    def offer(pair: Pair) -> None:
        if counts[pair] >= _MIN_PAIR_COUNT:
            heapq.heappush(heap, (-counts[pair], descending(pair[0]) + descending(pair[1]), pair))

    def replace(old: Pair, new: Pair, indices: list[int]) -> None:
        count = sum(map(weight, indices))
        counts[old] -= count
        counts[new] += count
        places[new] += indices
        offer(new)

    for pair in counts:
        offer(pair)
    while heap:
        negated_count, _, best = heapq.heappop(heap)
        if counts[best] != -negated_count:
            # A count that has fallen is put right only when it reaches the top.
            offer(best)
            continue
        yield best
        left, right = best
        before, after = _merge(words, places.pop(best), left, right)
        for symbol, indices in before.items():
            replace((symbol, left), (symbol, left + right), indices)
        for symbol, indices in after.items():
            replace((right, symbol), (left + right, symbol), indices)
        counts[best] = 0


def _merge(
    words: list[list[str]], indices: list[int], left: str, right: str
) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    """Join `left right` once for each index; return the symbols before and after, with where."""
    before, after = defaultdict(list), defaultdict(list)
    joined = left + right
    for index in indices:
        word = words[index]
        for at, symbol in enumerate(word):
            if symbol == left and at + 1 < len(word) and word[at + 1] == right:
                word[at : at + 2] = [joined]
                if at > 0:
                    before[word[at - 1]].append(index)
                if at + 1 < len(word):
                    after[word[at + 1]].append(index)
                break
    return before, after


def _count_words(texts: Sequence[PathLike], workers: int) -> Counter[str]:
    blocks = map(" ".join, chunked(itertools.chain(*map(read_lines, texts)), 50_000))
    counts: Counter[str] = Counter()
    for part in ordered_map(lambda block: Counter(block.split()), blocks, workers, 1):
        counts.update(part)
    return counts


def learn_codes(texts: Sequence[PathLike], merges: int, codes: PathLike, workers: int = 1) -> None:
    """Write up to `merges` merges, learnt from all the texts together."""
    learnt = itertools.islice(learn_merges(_count_words(texts, workers)), merges)
    write_lines(codes, [_HEADER, *map(" ".join, learnt)])


def count_pieces(
    texts: Sequence[PathLike], codes: PathLike, output: PathLike, workers: int = 1
) -> None:
    """Write the vocabulary that texts of whole words have once encoded, the commonest first."""
    bpe = Bpe.load(codes)
    counts: Counter[str] = Counter()
    words = _count_words(texts, workers)
    for pieces, count in zip(
        ordered_map(bpe.split_word, words, workers), words.values(), strict=True
    ):
        for piece in pieces:
            counts[piece] += count
    ranked = sorted(counts, key=lambda piece: (-counts[piece], piece))
    write_lines(output, (f"{piece} {counts[piece]}" for piece in ranked))
