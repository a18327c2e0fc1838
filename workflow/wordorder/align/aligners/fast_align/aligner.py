"""fast_align's model in both directions: our own code, or the original program if it is named."""

from collections.abc import Iterable, Iterator
from functools import partial

from wordorder.align.aligners.fast_align.em import fast_align
from wordorder.align.aligners.fast_align.program import run_program
from wordorder.align.directional import as_direction, both_ways
from wordorder.align.links import Link, Pair
from wordorder.config.sections import Alignment


def align(pairs: Iterable[Pair], settings: Alignment, workers: int) -> Iterator[list[Link]]:
    if settings.binary:
        return both_ways(partial(run_program, settings.binary), pairs, workers)
    return both_ways(as_direction(fast_align), pairs, workers)
