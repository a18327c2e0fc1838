"""Encode a neural translator's text."""

from collections.abc import Sequence

from wordorder.nn.dataset import Example, write_examples
from wordorder.text.subwords import Encoded, Subwords, flatten
from wordorder.text.vocabulary import END
from wordorder.util.files import PathLike, read_parallel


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
