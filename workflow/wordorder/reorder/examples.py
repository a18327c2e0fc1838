"""Number a reorderer's training text."""

from collections.abc import Callable, Sequence

from wordorder.nn.dataset import Example, write_examples
from wordorder.text.subwords import Subwords, flatten
from wordorder.text.vocabulary import END
from wordorder.util.files import PathLike, read_together

Encoded = Sequence[Sequence[int]]


def word_ends(encoded: Encoded) -> Example:
    """Return what the pointer sees of each word: its first and its last piece."""
    return {"source": [ids[0] for ids in encoded], "last": [ids[-1] for ids in encoded]}


def pointer_example(encoded: Encoded, order: Sequence[int]) -> Example:
    return {**word_ends(encoded), "target": order}


def transformer_example(encoded: Encoded, order: Sequence[int]) -> Example:
    return {
        "source": [*flatten(encoded), END],
        "target": [*flatten(encoded[i] for i in order), END],
    }


EXAMPLES: dict[str, Callable[[Encoded, Sequence[int]], Example]] = {
    "pointer": pointer_example,
    "transformer": transformer_example,
}


def write_reordering_examples(
    text: PathLike,
    orders: PathLike,
    subwords: PathLike,
    folder: PathLike,
    *,
    kind: str,
    to_il: bool,
    workers: int = 1,
) -> None:
    """Teach a model to turn IL into the real text, or with `to_il` the real text into IL.

    Each line of `orders` lists the positions of the real sentence's words in their IL order.
    """
    encode_words = Subwords.load(subwords).encode_words

    def example(lines: Sequence[str]) -> Example:
        words, order = lines[0].split(), list(map(int, lines[1].split()))
        if to_il:
            return EXAMPLES[kind](encode_words(words), order)
        inverse = sorted(range(len(order)), key=order.__getitem__)
        return EXAMPLES[kind](encode_words(words[i] for i in order), inverse)

    write_examples(folder, example, read_together(text, orders), workers)
