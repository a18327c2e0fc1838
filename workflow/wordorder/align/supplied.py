"""Carry a user's own links, a line for each line of the corpus, over to one of its splits."""

import itertools
from collections.abc import Iterator

from wordorder.align.link_files import read_links
from wordorder.align.links import check_aligned, format_links
from wordorder.util.files import PathLike, in_step, read_lines, write_lines


def _up_to(count: int, lines: Iterator[str]) -> Iterator[str]:
    """Yield `count` lines, and the rest too unless all of those are blank."""
    yield from itertools.islice(lines, count)
    rest = list(lines)
    if any(map(str.strip, rest)):
        yield from rest


def select_links(corpus: PathLike, links: PathLike, split: PathLike, supplied: PathLike) -> None:
    """Write the links of the rows of `split`, which are some of those of `corpus`, in order."""
    # Either file may go on with blank lines after the last sentence.
    count = max((n for n, row in enumerate(read_lines(corpus), 1) if row.strip()), default=0)

    def rows() -> Iterator[tuple[list[str], list[str], str]]:
        streams = [_up_to(count, read_lines(corpus)), _up_to(count, read_links(links, str(links)))]
        for row, line in in_step(streams, ["the corpus", links]):
            source, target = row.split("\t")
            yield source.split(), target.split(), line

    def selected() -> Iterator[str]:
        wanted = ([side.split() for side in row.split("\t")] for row in read_lines(split))
        pair = next(wanted, None)
        for source, target, pair_links in check_aligned(rows(), links):
            if [source, target] == pair:
                yield format_links(pair_links)
                pair = next(wanted, None)

    write_lines(supplied, selected())
