"""Word links in the Pharaoh format: `0-2 1-3` joins source word 0 to target word 2, and 1 to 3.

People also mark links as possible, with `1p3` or `1?3`.
"""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wordorder.errors import UserError
from wordorder.util.files import PathLike, read_lines, read_tokens, zip_aligned

Link = tuple[int, int]
Pair = tuple[list[str], list[str]]
Aligned = tuple[list[str], list[str], list[Link]]

APART = "train"
"""If this folder exists beside a corpus's links, its training split is aligned alone."""

_LINK = re.compile(r"([0-9]{1,9})([-pP?])([0-9]{1,9})")


class HumanLinks(NamedTuple):
    sure: set[Link]
    possible: set[Link]

    def __str__(self) -> str:
        links = sorted(self.sure | self.possible)
        return " ".join(f"{i}{'-' if (i, j) in self.sure else 'p'}{j}" for i, j in links)


@functools.lru_cache(maxsize=50_000)
def _parse_link(field: str, one_based: bool) -> tuple[Link, bool]:
    """Return a link, counted from 0, and whether it is sure."""
    if not (match := _LINK.fullmatch(field)):
        raise UserError(
            f"'{field}' is not a link. Write two positions counted from 0, as in 0-2, or in 1p3 "
            "for a link that is only possible."
        )
    if min(link := (int(match[1]) - one_based, int(match[3]) - one_based)) < 0:
        raise UserError(
            f"the link {field} has a position 0, so these links are not one-based. "
            "Leave that setting out, or remove the links to the empty word."
        )
    return link, match[2] == "-"


def _parse(line: str, name: PathLike, number: int, one_based: bool) -> list[tuple[Link, bool]]:
    try:
        return [_parse_link(field, one_based) for field in line.split()]
    except UserError as error:
        raise UserError(f"{name}, line {number}: {error}") from None


def parse_links(line: str, name: PathLike = "links", number: int = 1) -> list[Link]:
    """Return the sure links of line `number` of the file `name`, in the order written."""
    return [link for link, sure in _parse(line, name, number, False) if sure]


def parse_human_links(line: str, name: PathLike, number: int, one_based: bool) -> HumanLinks:
    links = _parse(line, name, number, one_based)
    return HumanLinks(*({link for link, sure in links if sure == kind} for kind in (True, False)))


def count_linked_words(links: Iterable[Link]) -> int:
    """Count the words of both sides that have a link."""
    return sum(len(set(side)) for side in zip(*links, strict=True))


def format_links(links: Iterable[Link]) -> str:
    return " ".join([f"{i}-{j}" for i, j in links])


def check_aligned(
    rows: Iterable[tuple[list[str], list[str], str]], name: PathLike, flip: bool = False
) -> Iterator[Aligned]:
    """Parse the links of (source words, target words, line of links) rows, and check their range.

    Links come out as (source, target); `flip` says that they are written the other way round.
    `name` is what errors call the file of links.
    """
    for number, (source, target, line) in enumerate(rows, 1):
        parsed = _parse(line, name, number, False)
        links = [link for link, sure in parsed if sure]
        left, right = (len(target), len(source)) if flip else (len(source), len(target))
        for (i, j), _ in parsed:
            if i >= left or j >= right:
                raise UserError(
                    f"{name}, line {number}: the link {i}-{j} lies outside sentences of {left} and "
                    f"{right} words. Check that positions count from 0, that the sides are not "
                    "swapped, and that the links were made from this tokenised text."
                )
        yield source, target, [(j, i) for i, j in links] if flip else links


def read_aligned(
    source: PathLike, target: PathLike, links: PathLike | None, flip: bool = False
) -> Iterator[Aligned]:
    """Stream each pair's source words, target words and any checked (source, target) links."""
    if not links:
        return ((words, words, []) for words in read_tokens(target))
    streams = [read_tokens(source), read_tokens(target), read_lines(links)]
    return check_aligned(zip_aligned(streams, [source, target, links]), links, flip)
