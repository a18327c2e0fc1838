"""Prepare a translator's data: encode its text, and move links along with reordered words."""

from collections.abc import Iterable, Iterator, Sequence

from wordorder.align.links import Link, format_links, parse_links
from wordorder.errors import UserError
from wordorder.nn.dataset import Example, write_examples
from wordorder.text.subwords import END, Encoded, Subwords, flatten
from wordorder.util.files import (
    PathLike,
    read_lines,
    read_parallel,
    read_tokens,
    write_lines,
    zip_aligned,
)


def piece_places(words: Encoded, order: Sequence[int]) -> list[int]:
    """Say where each piece, and then END, would stand if the words were put in this order."""
    places: list[list[int]] = [[] for _ in words]
    end = 0
    for word in order:
        places[word] = list(range(end, end := end + len(words[word])))
    return [*flatten(places), end]


def write_translation_examples(
    source: PathLike,
    target: PathLike,
    subwords: Sequence[PathLike],
    folder: PathLike,
    order: PathLike | None = None,
    workers: int = 1,
) -> None:
    """Encode a parallel text, given its sides' subword folders, and any order of its source."""
    reader, writer = map(Subwords.load, subwords)

    def encode_pair(row: Sequence[list[str]]) -> Example:
        words = reader.encode_words(row[0])
        example = {"source": [*flatten(words), END], "target": [*writer.encode(row[1]), END]}
        return (
            example | {"places": piece_places(words, list(map(int, row[2])))} if order else example
        )

    write_examples(
        folder, encode_pair, read_parallel(*filter(None, [source, target, order])), workers
    )


def permuted(links: Iterable[Link], order: Sequence[int]) -> list[Link]:
    """Return the links of a source whose word k used to stand at `order[k]`."""
    places = {old: new for new, old in enumerate(order)}
    return sorted((places[i], j) for i, j in links)


def permute_links(links: PathLike, order: PathLike, moved: PathLike, *, flip: bool = False) -> None:
    """Write source-target links for the reordered source; `flip` if `links` are target-source.

    Each line of `order` lists the original source positions in their new order.
    """

    def lines() -> Iterator[str]:
        rows = zip_aligned([read_lines(links), read_tokens(order)], [links, order])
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
