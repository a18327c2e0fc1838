"""Word links in the Pharaoh format: `0-2 1-3` joins source word 0 to target word 2, and 1 to 3."""

import functools
import re
from collections.abc import Iterable, Iterator

from wordorder.errors import UserError
from wordorder.util.files import PathLike, in_step, read_lines, read_tokens

Link = tuple[int, int]
Pair = tuple[list[str], list[str]]
Aligned = tuple[list[str], list[str], list[Link]]

_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


@functools.lru_cache(maxsize=50_000)
def _parse_link(field: str) -> Link:
    if not (match := _LINK.fullmatch(field)):
        raise UserError(
            f"'{field}' is not a link. Write each link as two positions counted from 0, "
            "as in '0-2 1-3'."
        )
    return int(match[1]), int(match[2])


def parse_links(line: str) -> list[Link]:
    """Return a line's links in the order written."""
    return list(map(_parse_link, line.split()))


def parse_links_at(line: str, name: PathLike, number: int) -> list[Link]:
    """Parse line `number` of the file `name`, and name both in any error."""
    try:
        return parse_links(line)
    except UserError as error:
        raise UserError(f"{name}, line {number}: {error}") from None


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
        links = parse_links_at(line, name, number)
        left, right = (len(target), len(source)) if flip else (len(source), len(target))
        for i, j in links:
            if i >= left or j >= right:
                raise UserError(
                    f"{name}, line {number}: the link {i}-{j} lies outside sentences of {left} and "
                    f"{right} words. Check that positions count from 0, that the sides are not "
                    "swapped, and that the links were made from this tokenised text."
                )
        yield source, target, [(j, i) for i, j in links] if flip else links


def read_aligned(
    source: PathLike, target: PathLike, links: PathLike, flip: bool = False
) -> Iterator[Aligned]:
    """Stream each pair's source words, target words and checked (source, target) links."""
    streams = [read_tokens(source), read_tokens(target), read_lines(links)]
    return check_aligned(in_step(streams, [source, target, links]), links, flip)
