"""Encode a reorderer's training text."""

from array import array
from collections.abc import Sequence

from wordorder.align.il import source_ranks
from wordorder.align.links import Aligned, read_aligned
from wordorder.components import Component
from wordorder.config.sections import Policy
from wordorder.nn.dataset import Example, Examples, write_examples
from wordorder.reorder.reorderers.pairwise.example import ranked_example
from wordorder.text.subwords import Subwords
from wordorder.util.files import PathLike, read_together


def write_reordering_examples(
    text: PathLike,
    orders: PathLike,
    subwords: PathLike,
    folder: PathLike,
    *,
    reorderer: Component,
    to_il: bool,
    workers: int = 1,
) -> None:
    """Teach a model to turn IL into the real text, or with `to_il` the real text into IL.

    Each line of `orders` lists the positions of the real sentence's words in their IL order.
    """
    encode, make_example = Subwords.load(subwords).encode_words, reorderer.get("example")

    def example(lines: Sequence[str]) -> Example:
        words, order = lines[0].split(), list(map(int, lines[1].split()))
        if not to_il:
            words = [words[i] for i in order]
            order = sorted(range(len(order)), key=order.__getitem__)
        with reorderer.reporting_errors("example"):
            fields = make_example(encode(words), order)
            if "target" not in fields:
                raise reorderer.error("example", "must return a dict with a 'target'.")
            return {name: array("i", values) for name, values in fields.items()}

    write_examples(folder, example, read_together(text, orders), workers)
    with reorderer.reporting_errors("example"):
        Examples(folder)  # This fails unless every example has every field.


def write_ranked_examples(
    other: PathLike,
    text: PathLike,
    links: PathLike,
    subwords: PathLike,
    folder: PathLike,
    *,
    flip: bool,
    policy: Policy,
    workers: int = 1,
) -> None:
    """Teach the pairwise model how the `other` language orders the words of `text`.

    It learns from the links and not from the IL, and so none of the IL's arbitrary rules.
    `flip` says that the links run from `text` to `other`.
    """
    encode = Subwords.load(subwords).encode_words

    def example(pair: Aligned) -> Example:
        _, words, pair_links = pair
        return ranked_example(encode(words), source_ranks(len(words), pair_links, policy))

    write_examples(folder, example, read_aligned(other, text, links, flip), workers)
