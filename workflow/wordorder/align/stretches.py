"""Cut a long pair of lines, such as two paragraphs, into stretches that translate each other.

A stretch is usually one sentence on each side. It has several where the translation joins or
splits sentences, and one side is empty where a sentence has no counterpart.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import regex

from wordorder.align.links import Link
from wordorder.util.arrays import Array

Words = Sequence[str]
Gain = Callable[[Array, Array, Array, Array], Array]
"""Scores stretches, given the sentences at which they start and stop in the source and target."""

_MAX_SENTENCES = 6  # on one side of a stretch
_SHORTEST, _LONGEST, _WINDOW = 3, 100, 40
_STOP = regex.compile(r"(.*\w{4})?\p{Sentence_Terminal}+")
_CLOSING = regex.compile(r"[\p{Close_Punctuation}\p{Final_Punctuation}\p{Sentence_Terminal}]+")


class Stretch(NamedTuple):
    source: slice
    target: slice

    def links(self, links: Iterable[Link]) -> list[Link]:
        """Return the line's links that lie inside, counted from the stretch's start."""
        left, right = (range(side.start, side.stop) for side in self)
        return [(i - left.start, j - right.start) for i, j in links if i in left and j in right]

    def in_line(self, links: Iterable[Link]) -> list[Link]:
        return [(i + self.source.start, j + self.target.start) for i, j in links]


def whole(source: Words, target: Words) -> list[Stretch]:
    return [Stretch(slice(0, len(source)), slice(0, len(target)))]


def boundaries(words: Words) -> list[int]:
    """List where sentences may start, and the line's end. Unpunctuated text gets even windows."""
    starts, stopped, quoted = [0], False, False
    for place, word in enumerate(words):
        if stopped and not (_CLOSING.fullmatch(word) or (word == '"' and quoted)):
            starts += [place] * (place - starts[-1] >= _SHORTEST)
            stopped = False
        stopped |= bool(_STOP.fullmatch(word))
        quoted ^= word == '"'
    found = []
    for start, stop in itertools.pairwise([*starts, len(words)]):
        parts = math.ceil((stop - start) / _WINDOW) if stop - start > _LONGEST else 1
        found += [start + (stop - start) * part // parts for part in range(parts)]
    return [*found, len(words)]


def by_links(source: Words, target: Words, links: Sequence[Link], slack: float) -> list[Stretch]:
    """Cut at each pair of sentence boundaries that fewer than `slack` links cross."""
    left, right = boundaries(source), boundaries(target)
    i, j = np.reshape(links, (-1, 2)).T
    before = np.pad(np.histogram2d(i, j, [left, right])[0].cumsum(0).cumsum(1), (1, 0))

    def gain(a: Array, b: Array, c: Array, d: Array) -> Array:
        inside = before[b, d] - before[a, d] - before[b, c] + before[a, c]
        return inside + slack - (b - a + d - c) / 128  # The last term favours short stretches.

    return _best_cuts(left, right, gain)


def by_length(source: Words, target: Words) -> list[Stretch]:
    """Match sentences by their numbers of characters, after Gale and Church (1993)."""
    left, right = boundaries(source), boundaries(target)
    ours, theirs = np.cumsum([0, *map(len, source)]), np.cumsum([0, *map(len, target)])
    ours, theirs = ours[left], theirs[right] * ours[-1] / theirs[-1]

    def gain(a: Array, b: Array, c: Array, d: Array) -> Array:
        x, y = ours[b] - ours[a], theirs[d] - theirs[c]
        return 4 + (x + y) / 10 - (x - y) ** 2 / (6.8 * (x + y))

    return _best_cuts(left, right, gain)


def _best_cuts(left: list[int], right: list[int], gain: Gain) -> list[Stretch]:
    """Find the stretches with the highest total gain. A sentence left alone gains nothing."""
    best = np.zeros((len(left), len(right)))
    steps, stops = np.arange(1, _MAX_SENTENCES + 1), np.arange(len(right))

    def totals(b: int, d: Array) -> Array:
        """Score each way to end with a stretch that stops at b and d: [source, target, d]."""
        a, c = (b - steps[:b])[:, None, None], np.maximum(d - steps[:, None], 0)
        return np.where(d > 0, best[a, c] + gain(a, np.array(b), c, d), 0)

    for b in range(1, len(left)):
        best[b] = np.maximum.accumulate(np.maximum(best[b - 1], totals(b, stops).max((0, 1))))
    cuts = [(len(left) - 1, len(right) - 1)]
    while any(cuts[-1]):
        b, d = cuts[-1]
        if b and d and (ways := totals(b, stops[d : d + 1])[..., 0]).max() >= best[b, d]:
            up, back = divmod(int(ways.argmax()), _MAX_SENTENCES)
            cuts.append((b - up - 1, max(d - back - 1, 0)))
        else:
            cuts.append((b - 1, d) if b and best[b - 1, d] == best[b, d] else (b, d - 1))
    return [
        Stretch(slice(left[a], left[b]), slice(right[c], right[d]))
        for (a, c), (b, d) in itertools.pairwise(cuts[::-1])
    ]
