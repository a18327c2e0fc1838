"""Find the phrase pairs that agree with the word links, and how each stands to its neighbours."""

from typing import NamedTuple

import numpy as np

from wordorder.smt.arrays import Array, locate, row_hashes, windows
from wordorder.smt.bitext import Shard
from wordorder.smt.features import DISCONTINUOUS, MONOTONE, SWAP
from wordorder.util.jit import kernel

# A word's links inside a phrase are the bits of one byte.
LONGEST_PHRASE = 8

OCCURRENCE = np.dtype(
    [
        ("source", np.int32),  # the phrase's place among the needed ones
        ("target", np.int32, LONGEST_PHRASE),
        ("links", np.uint8, LONGEST_PHRASE),  # for each target word, its source positions
        ("orientations", np.uint8, 2),  # to the previous phrase, and to the next
    ]
)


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


@kernel
def _find_spans(source: Side, target: Side, max_length: int, spans: Array) -> int:
    """Count the phrase pairs, and write each side's start and end into `spans` while they fit."""
    count = 0
    for start in range(len(target.words)):
        low, high = 1 << 32, -1
        for last in range(start, start + max_length):
            if target.words[last] == 0:
                break
            low, high = min(low, target.lowest[last]), max(high, target.highest[last])
            if high < 0 or high - low >= max_length:
                continue
            closed = True
            for i in range(low, high + 1):
                closed &= source.lowest[i] >= start and source.highest[i] <= last
            if not closed:
                continue
            # The source phrase may grow over unlinked words at either edge.
            for left in range(low, high - max_length, -1):
                for right in range(high, left + max_length):
                    if count < len(spans):
                        spans[count, 0], spans[count, 1] = left, right + 1
                        spans[count, 2], spans[count, 3] = start, last + 1
                    count += 1
                    if source.highest[right + 1] >= 0:
                        break
                if source.highest[left - 1] >= 0:
                    break
    return count


def _orientations(shard: Shard, neighbour: Array, in_order: Array, swapped: Array) -> Array:
    """Judge by which of two source words the neighbouring target word is linked to."""
    links = shard.source_linked << 32 | shard.target_linked
    straight = locate(links, in_order << 32 | neighbour) >= 0
    crossed = locate(links, swapped << 32 | neighbour) >= 0
    return np.where(straight == crossed, DISCONTINUOUS, np.where(straight, MONOTONE, SWAP))


def _inner_links(shard: Shard, target: Side, starts: Array, lengths: Array, origin: Array) -> Array:
    """Return each target word's links as bits, counted from the source position `origin`."""
    reach = shard.source_linked - target.lowest[shard.target_linked]
    patterns = np.zeros(len(target.words), np.int64)
    np.bitwise_or.at(patterns, shard.target_linked, 1 << reach.clip(max=LONGEST_PHRASE))
    shifts = windows(target.lowest, starts, lengths, LONGEST_PHRASE) - origin[:, None]
    return windows(patterns, starts, lengths, LONGEST_PHRASE) << shifts.clip(0, LONGEST_PHRASE)


def extract(shard: Shard, needed: Array, max_length: int) -> tuple[Array, Array]:
    """Return the occurrences of needed source phrases, and every pair's target phrase as a hash.

    `needed` holds the sorted hashes of the source phrases.
    """
    source = _side(shard.source, shard.source_linked, shard.target_linked)
    target = _side(shard.target, shard.target_linked, shard.source_linked)
    spans = np.empty((_find_spans(source, target, max_length, np.empty((0, 4), np.int64)), 4), int)
    _find_spans(source, target, max_length, spans)

    left, right, start, end = spans.T
    phrases = locate(needed, row_hashes(windows(source.words, left, right - left, max_length)))
    translations = windows(target.words, start, end - start, LONGEST_PHRASE)
    wanted = phrases >= 0

    left, right, start, end = spans[wanted].T
    found = np.empty(len(left), OCCURRENCE)
    found["source"], found["target"] = phrases[wanted], translations[wanted]
    found["links"] = _inner_links(shard, target, start, end - start, left)
    found["orientations"][:, 0] = _orientations(shard, start - 1, left - 1, right)
    found["orientations"][:, 1] = _orientations(shard, end, right, left - 1)
    return found, row_hashes(translations)
