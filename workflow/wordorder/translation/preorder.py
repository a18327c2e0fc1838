"""Carry word links over to a source text whose words have been reordered."""

from collections.abc import Iterable, Iterator, Sequence

from wordorder.align.links import Link, format_links, parse_links
from wordorder.errors import UserError
from wordorder.util.files import PathLike, in_step, read_lines, read_tokens, write_lines


def permuted(links: Iterable[Link], order: Sequence[int]) -> list[Link]:
    """Return the links of a source whose word k used to stand at `order[k]`."""
    places = {old: new for new, old in enumerate(order)}
    return sorted((places[i], j) for i, j in links)


def permute_links(links: PathLike, order: PathLike, moved: PathLike, *, flip: bool = False) -> None:
    """Write source-target links for the reordered source; `flip` if `links` are target-source.

    Each line of `order` lists the original source positions in their new order.
    """

    def lines() -> Iterator[str]:
        rows = in_step([read_lines(links), read_tokens(order)], [links, order])
        for number, (line, fields) in enumerate(rows, 1):
            if set(fields) != set(map(str, range(len(fields)))):
                raise UserError(
                    f"{order}, line {number}: expected each position from 0 to {len(fields) - 1} "
                    "once, in the words' new order."
                )
            pairs = [(j, i) if flip else (i, j) for i, j in parse_links(line, links, number)]
            if any(i >= len(fields) for i, _ in pairs):
                raise UserError(
                    f"{links}, line {number}: a link lies outside the {len(fields)} words that "
                    f"{order} orders. Check that both describe the same source text."
                )
            yield format_links(permuted(pairs, list(map(int, fields))))

    write_lines(moved, lines())
