"""Find the phrase pairs that agree with the word links, and their orientations."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wordorder.align.links import Aligned
from wordorder.translation.phrase.features import DISCONTINUOUS, MONOTONE, SWAP
from wordorder.translation.phrase.table.phrase_index import MAX_PHRASE_LEN
from wordorder.util.arrays import Array, Vocabulary, locate, ranges, windows

# Word 0 is NULL: it separates sentences, pads phrases, and is linked to unlinked words.
NO_WORD = ""
SHARD_WORDS = 100_000
OCCURRENCE = np.dtype(
    [
        ("source", np.int32, MAX_PHRASE_LEN),
        ("target", np.int32, MAX_PHRASE_LEN),
        ("links", np.uint8, MAX_PHRASE_LEN),  # for each target word, its source positions
        ("orientations", np.uint8, 2),  # to the previous phrase, and to the next
    ]
)


class Shard(NamedTuple):
    """Sentences laid end to end, with a 0 before and after each.

    Links are distinct, and count from the shard's start. Each 0 is linked to the 0 on the other
    side, so that a phrase at the edge of both sentences counts as being in order.
    """

    source: Array
    target: Array
    source_linked: Array
    target_linked: Array


def shards(pairs: Iterable[Aligned], sources: Vocabulary, targets: Vocabulary) -> Iterator[Shard]:
    """Encode sentence pairs, adding new words to the two vocabularies."""
    remaining = iter(pairs)
    while True:
        source, target, links = [0], [0], [0]
        for source_words, target_words, pair_links in remaining:
            origin = (len(source) << 32) + len(target)
            links += [origin + (i << 32) + j for i, j in pair_links]
            source += map(sources.__getitem__, [*source_words, NO_WORD])
            target += map(targets.__getitem__, [*target_words, NO_WORD])
            links.append(((len(source) - 1) << 32) + len(target) - 1)
            if len(source) + len(target) >= 2 * SHARD_WORDS:
                break
        if len(source) == 1:
            return
        linked = np.divmod(np.unique(links), 1 << 32)
        yield Shard(np.array(source, np.int32), np.array(target, np.int32), *linked)


class Side(NamedTuple):
    """Words, each with its lowest and highest link. An unlinked word's highest link is -1."""

    words: Array
    lowest: Array
    highest: Array


def _side(words: Array, linked: Array, partners: Array) -> Side:
    lowest, highest = np.full(len(words), 1 << 32), np.full(len(words), -1)
    np.minimum.at(lowest, linked, partners)
    np.maximum.at(highest, linked, partners)
    return Side(words, lowest, highest)


def _tight_spans(source: Side, target: Side, max_length: int) -> Iterator[Array]:
    """Yield the pairs whose source phrase has a link at both edges, by target length.

    A pair is a column: the source's start and end, then the target's.
    """
    start = np.arange(len(target.words))
    low, high = target.lowest, target.highest
    for length in range(1, max_length + 1):
        last = start + length - 1
        low, high = np.minimum(low, target.lowest[last]), np.maximum(high, target.highest[last])
        viable = (target.words[last] != 0) & (high - low < max_length)
        start, last, low, high = start[viable], last[viable], low[viable], high[viable]
        closed = high >= 0
        for offset in range(max_length):
            inside = np.minimum(low + offset, high)
            closed &= (source.lowest[inside] >= start) & (source.highest[inside] <= last)
        yield np.stack([low, high + 1, start, last + 1])[:, closed]


def _find_spans(source: Side, target: Side, max_length: int) -> Array:
    """Return every pair: the source phrase may also grow over unlinked words at either edge."""
    spans = np.hstack(list(_tight_spans(source, target, max_length)))
    linked = np.flatnonzero(source.highest >= 0)

    furthest = np.maximum(linked[np.searchsorted(linked, spans[0]) - 1] + 1, spans[1] - max_length)
    choices = spans[0] - furthest + 1
    spans = spans.repeat(choices, axis=1)
    spans[0] = ranges(furthest, choices)

    nearest = spans[1]
    furthest = np.minimum(linked[np.searchsorted(linked, nearest)], spans[0] + max_length)
    choices = furthest - nearest + 1
    spans = spans.repeat(choices, axis=1)
    spans[1] = ranges(nearest, choices)
    return spans


def _orientations(shard: Shard, neighbour: Array, in_order: Array, swapped: Array) -> Array:
    """Judge by which of two source words the neighbouring target word is linked to."""
    links = (shard.source_linked << 32) | shard.target_linked
    straight = locate(links, (in_order << 32) | neighbour) >= 0
    crossed = locate(links, (swapped << 32) | neighbour) >= 0
    return np.where(straight == crossed, DISCONTINUOUS, np.where(straight, MONOTONE, SWAP))


def _inner_links(shard: Shard, target: Side, starts: Array, lengths: Array, origin: Array) -> Array:
    """Return each target word's links as bits, counted from the source position `origin`."""
    reach = shard.source_linked - target.lowest[shard.target_linked]
    patterns = np.zeros(len(target.words), np.int64)
    np.bitwise_or.at(patterns, shard.target_linked, 1 << reach.clip(max=MAX_PHRASE_LEN))
    shifts = windows(target.lowest, starts, lengths, MAX_PHRASE_LEN) - origin[:, None]
    return windows(patterns, starts, lengths, MAX_PHRASE_LEN) << shifts.clip(0, MAX_PHRASE_LEN)


def extract(shard: Shard, max_length: int) -> Array:
    """Return every occurrence of a phrase pair."""
    source = _side(shard.source, shard.source_linked, shard.target_linked)
    target = _side(shard.target, shard.target_linked, shard.source_linked)
    left, right, start, end = _find_spans(source, target, max_length)
    found = np.empty(len(left), OCCURRENCE)
    found["source"] = windows(source.words, left, right - left, MAX_PHRASE_LEN)
    found["target"] = windows(target.words, start, end - start, MAX_PHRASE_LEN)
    found["links"] = _inner_links(shard, target, start, end - start, left)
    found["orientations"][:, 0] = _orientations(shard, start - 1, left - 1, right)
    found["orientations"][:, 1] = _orientations(shard, end, right, left - 1)
    return found
