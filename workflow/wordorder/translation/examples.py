"""Encode a neural translator's training text."""

from collections.abc import Sequence

from wordorder.nn.dataset import Example, write_examples
from wordorder.text.subwords import Subwords
from wordorder.text.vocabulary import END
from wordorder.util.files import PathLike, read_together


def write_translation_examples(
    source: PathLike,
    target: PathLike,
    subwords: Sequence[PathLike],
    folder: PathLike,
    workers: int = 1,
) -> None:
    """Encode a parallel text, given the subword folders of its two sides."""
    sides = dict(zip(("source", "target"), map(Subwords.load, subwords), strict=True))

    def encode_pair(lines: Sequence[str]) -> Example:
        pairs = zip(sides, lines, strict=True)
        return {side: [*sides[side].encode(line.split()), END] for side, line in pairs}

    write_examples(folder, encode_pair, read_together(source, target), workers)
