"""Make an aligner of a model that links each word of one side to at most one of the other."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from wordorder.align.links import Link, Pair, format_links
from wordorder.align.numbered import Numbered, number_sides
from wordorder.align.symmetrise import symmetrise_files
from wordorder.util.files import write_lines
from wordorder.util.parallel import ordered_map

Direction = Callable[[Numbered, Numbered, bool], Iterable[str]]
"""Takes the source, the target and whether to go in reverse. Gives `source-target` links."""

OneWayModel = Callable[[Numbered, Numbered], Iterable[Sequence[int]]]
"""Takes the given and the generated side. Gives each generated word's origin: from 1, 0 is none."""

_WORTH_FORKING = 20_000


def as_direction(model: OneWayModel) -> Direction:
    return partial(_direction, model)


def _direction(
    model: OneWayModel, source: Numbered, target: Numbered, reverse: bool
) -> Iterator[str]:
    for origins in model(target, source) if reverse else model(source, target):
        links = ((i - 1, j) for j, i in enumerate(origins) if i)
        yield format_links((j, i) if reverse else (i, j) for i, j in links)


def both_ways(direction: Direction, pairs: Iterable[Pair], workers: int) -> Iterator[list[Link]]:
    """Align in each direction, on one thread each so that links reproduce, and symmetrise."""
    source, target = number_sides(pairs)
    workers = workers if source.sentences >= _WORTH_FORKING else 1
    with tempfile.TemporaryDirectory(prefix="wordorder-align-") as scratch:

        def run(reverse: bool) -> Path:
            path = Path(scratch, "reverse" if reverse else "forward")
            write_lines(path, direction(source, target, reverse))
            return path

        forward, reverse = ordered_map(run, [False, True], min(workers, 2), chunk_size=1)
        yield from symmetrise_files(forward, reverse, workers)
