"""Byte-pair encoding (Sennrich et al., 2016), in subword-nmt's file formats."""

import functools
import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

from subword_nmt import apply_bpe

from wordorder.errors import UserError
from wordorder.files import PathLike, read_lines, read_tokens, write_lines
from wordorder.parallel import ordered_map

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
        """Read subword-nmt codes. Those with no header are in its first format."""
        merges, version = [], (0, 1)
        for number, line in enumerate(read_lines(path), 1):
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
    weights = list(word_counts.values())
    counts: defaultdict[Pair, int] = defaultdict(int)
    holders: defaultdict[Pair, list[int]] = defaultdict(list)
    for index, word in enumerate(words):
        for pair in itertools.pairwise(word):
            counts[pair] += weights[index]
            holders[pair].append(index)

    heap: list[tuple[int, bytes, Pair]] = []
    descending = functools.cache(_descending)

    def offer(pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            if counts[pair] >= _MIN_PAIR_COUNT:
                heapq.heappush(heap, (-counts[pair], b"".join(map(descending, pair)), pair))

    offer(counts)
    while heap:
        negated_count, _, best = heapq.heappop(heap)
        if counts[best] != -negated_count:
            # Counts that have fallen are put right only when they reach the top.
            offer([best])
            continue
        yield best
        created = set()
        for index in holders.pop(best):
            for old, new in _merge(words[index], *best):
                counts[old] -= weights[index]
                counts[new] += weights[index]
                holders[new].append(index)
                created.add(new)
        counts[best] = 0
        offer(created)


def _merge(word: list[str], left: str, right: str) -> list[tuple[Pair, Pair]]:
    """Join each `left right` in place; return the pairs beside them, as they were and now are."""
    changes, joined, at = [], left + right, 0
    while at < len(word) - 1:
        if word[at] == left and word[at + 1] == right:
            word[at : at + 2] = [joined]
            if at > 0:
                changes.append(((word[at - 1], left), (word[at - 1], joined)))
            if at + 1 < len(word):
                changes.append(((right, word[at + 1]), (joined, word[at + 1])))
        at += 1
    return changes


def _count_words(texts: Sequence[PathLike]) -> Counter[str]:
    sentences = itertools.chain.from_iterable(map(read_tokens, texts))
    return Counter(itertools.chain.from_iterable(sentences))


def learn_codes(texts: Sequence[PathLike], merges: int, output: PathLike) -> None:
    """Write up to `merges` merges, learnt from all the texts together."""
    learnt = itertools.islice(learn_merges(_count_words(texts)), merges)
    write_lines(output, [_HEADER, *map(" ".join, learnt)])


def encode_file(text: PathLike, codes: PathLike, output: PathLike, workers: int) -> None:
    bpe = Bpe.load(codes)

    def encode_line(line: str) -> str:
        return " ".join(bpe.encode(line.split()))

    write_lines(output, ordered_map(encode_line, read_lines(text), workers))


def count_pieces(texts: Sequence[PathLike], codes: PathLike, output: PathLike) -> None:
    """Write the vocabulary that texts of whole words have once encoded, the commonest first."""
    bpe = Bpe.load(codes)
    counts: Counter[str] = Counter()
    for word, count in _count_words(texts).items():
        for piece in bpe.split_word(word):
            counts[piece] += count
    ranked = sorted(counts, key=lambda piece: (-counts[piece], piece))
    write_lines(output, (f"{piece} {counts[piece]}" for piece in ranked))
