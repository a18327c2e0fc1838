"""Encode a reorderer's training text."""

from collections.abc import Sequence

from wordorder.components import Component
from wordorder.errors import UserError
from wordorder.nn.dataset import Example, write_examples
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
            words, order = (
                [words[i] for i in order],
                sorted(range(len(order)), key=order.__getitem__),
            )
        fields = make_example(encode(words), order)
        if "target" not in fields:
            raise UserError(f"`example` in {reorderer.path} must return a dict with a 'target'.")
        return fields

    write_examples(folder, example, read_together(text, orders), workers)
