"""Number a reorderer's training text."""

from collections.abc import Callable, Sequence

from wordorder.files import PathLike, read_together
from wordorder.nn.examples import Example, write_examples
from wordorder.nn.subwords import Subwords, flatten
from wordorder.nn.vocabulary import END

Spellings = Sequence[Sequence[int]]


def word_ends(spellings: Spellings) -> Example:
    """Return what the pointer sees of each word: its first and its last piece."""
    return {"source": [ids[0] for ids in spellings], "last": [ids[-1] for ids in spellings]}


def pointer_example(spellings: Spellings, order: Sequence[int]) -> Example:
    return {**word_ends(spellings), "target": order}


def transformer_example(spellings: Spellings, order: Sequence[int]) -> Example:
    return {
        "source": [*flatten(spellings), END],
        "target": [*flatten(spellings[i] for i in order), END],
    }


EXAMPLES: dict[str, Callable[[Spellings, Sequence[int]], Example]] = {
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
    spell = Subwords.load(subwords).spell

    def example(lines: Sequence[str]) -> Example:
        words, order = lines[0].split(), list(map(int, lines[1].split()))
        if to_il:
            return EXAMPLES[kind](spell(words), order)
        inverse = sorted(range(len(order)), key=order.__getitem__)
        return EXAMPLES[kind](spell(words[i] for i in order), inverse)

    write_examples(folder, example, read_together(text, orders), workers)
