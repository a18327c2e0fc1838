"""What the statistical aligners share: text as numbers, and the symmetrisation of two directions.

Each direction links a word to at most one other. Koehn, Och and Marcu (2003) join the two.
"""

import tempfile
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordorder.align.links import Link, Pair, format_links, parse_links
from wordorder.util.arrays import Array
from wordorder.util.files import read_together, write_lines
from wordorder.util.parallel import ordered_map

_NEIGHBOURS = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]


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


def number_sides(pairs: Iterable[Pair]) -> tuple[Numbered, Numbered]:
    vocabularies: list[dict[str, int]] = [{}, {}]
    sides = [(known, array("i"), array("q", [0])) for known in vocabularies]
    for pair in pairs:
        for (known, numbers, starts), words in zip(sides, pair, strict=True):
            numbers.extend([known.setdefault(word, len(known)) for word in words])
            starts.append(len(numbers))
    source, target = (Numbered(np.asarray(words), np.asarray(starts)) for _, words, starts in sides)
    return source, target


def grow_diag_final_and(forward: Iterable[Link], reverse: Iterable[Link]) -> list[Link]:
    """Return the sorted symmetrised links. Both inputs are (source, target).

    Start from the links that both directions have. Grow into those that only one has, where
    they touch a chosen link and cover a new word. Finally add those that cover two new words.
    Competing links are visited in the same order as in fast_align's `atools`, so results match.
    """
    forward, reverse = set(forward), set(reverse)
    links = forward & reverse
    sources, targets = {i for i, _ in links}, {j for _, j in links}

    def choose(i: int, j: int) -> None:
        links.add((i, j))
        sources.add(i)
        targets.add(j)

    disputed = sorted(forward ^ reverse)
    size = 0
    while size < len(links):
        size = len(links)
        disputed = [(i, j) for i, j in disputed if i not in sources or j not in targets]
        for i, j in disputed:
            covers_new_word = i not in sources or j not in targets
            if covers_new_word and not links.isdisjoint([(i + a, j + b) for a, b in _NEIGHBOURS]):
                choose(i, j)

    for i, j in sorted(forward) + sorted(reverse):
        if i not in sources and j not in targets:
            choose(i, j)
    return sorted(links)


Direction = Callable[[Numbered, Numbered, bool], Iterable[str]]
"""Takes the source, the target and whether to go in reverse. Gives `source-target` links."""

OneWayModel = Callable[[Numbered, Numbered], Iterable[Sequence[int]]]
"""Maps two sides to each generated word's aligned position, counted from 1 with 0 for NULL."""

_MIN_PAIRS_TO_FORK = 20_000


def direction_of(
    model: OneWayModel, source: Numbered, target: Numbered, reverse: bool
) -> Iterator[str]:
    for origins in model(target, source) if reverse else model(source, target):
        links = ((i - 1, j) for j, i in enumerate(origins) if i)
        yield format_links((j, i) if reverse else (i, j) for i, j in links)


def _symmetrise(lines: Sequence[str]) -> list[Link]:
    return grow_diag_final_and(*map(parse_links, lines))


def both_ways(direction: Direction, pairs: Iterable[Pair], workers: int) -> Iterator[list[Link]]:
    """Align in each direction, on one thread each so that links reproduce, and symmetrise."""
    source, target = number_sides(pairs)
    workers = workers if source.sentences >= _MIN_PAIRS_TO_FORK else 1
    with tempfile.TemporaryDirectory(prefix="wordorder-align-") as scratch:

        def run(reverse: bool) -> Path:
            path = Path(scratch, "reverse" if reverse else "forward")
            write_lines(path, direction(source, target, reverse))
            return path

        forward, reverse = ordered_map(run, [False, True], min(workers, 2), chunk_size=1)
        yield from ordered_map(_symmetrise, read_together(forward, reverse), workers)
