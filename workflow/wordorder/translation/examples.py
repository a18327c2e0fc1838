"""Prepare a translator's data: encode its text, and move links along with reordered words."""

import itertools
from collections.abc import Sequence

from wordorder.align.links import format_links, parse_links
from wordorder.nn.dataset import Example, write_examples
from wordorder.text.subwords import END, Encoded, Subwords, flatten
from wordorder.util.files import PathLike, read_parallel, read_together, write_lines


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
        if order:
            example["places"] = piece_places(words, list(map(int, row[2])))
        return example

    rows = read_parallel(*filter(None, [source, target, order]))
    write_examples(folder, encode_pair, rows, workers)


def permute_links(links: PathLike, order: PathLike, moved: PathLike, *, flip: bool = False) -> None:
    """Write source-target links for the reordered source; `flip` if `links` are target-source.

    Each line of `order` lists the original source positions in their new order.
    """

    def permuted(line: str, positions: str) -> str:
        places = {int(old): new for new, old in enumerate(positions.split())}
        pairs = (link[::-1] if flip else link for link in parse_links(line))
        return format_links(sorted((places[i], j) for i, j in pairs))

    write_lines(moved, itertools.starmap(permuted, read_together(links, order)))
