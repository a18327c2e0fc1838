"""Encode WRD instances in any encoder's subwords."""

import itertools
import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple

from wordorder.errors import UserError
from wordorder.nn.dataset import Example, Examples, write_examples
from wordorder.probe.instances import parse_instance
from wordorder.probe.moves import Instance
from wordorder.text.subwords import Framed, Subwords, flatten
from wordorder.text.vocabulary import END, UNKNOWN
from wordorder.util.files import PathLike, read_together

logger = logging.getLogger(__name__)


class Tokenizer(NamedTuple):
    frame: Callable[[Sequence[str]], Framed]
    unknown: int
    most_pieces: int = 10_000


def own_tokenizer(folder: PathLike, unit: str) -> Tokenizer:
    """End a sentence as a translation model's source does."""
    subwords = Subwords.load(folder)

    def encode_pieces(pieces: Sequence[str]) -> list[list[int]]:
        return [[number] for number in subwords.vocabulary.encode(pieces)]

    encode_tokens = subwords.encode_words if unit == "word" else encode_pieces
    return Tokenizer(lambda tokens: Framed([], encode_tokens(tokens), [END]), UNKNOWN)


def encode(tokens: Sequence[str], tokenizer: Tokenizer) -> Example:
    """The detector sees the state at each of `starts`: a token's first piece."""
    before, encoded, after = tokenizer.frame(tokens)
    room = tokenizer.most_pieces - len(before) - len(after)
    if len(encoded) > room:
        raise UserError(
            f"The sentence that starts with '{' '.join(tokens[:5])}' has "
            f"{len(encoded):,} tokens, but the encoder reads at most {room:,}. "
            "Lower `text.max_tokens`, or shorten that line."
        )
    # Where the pieces do not fit, the longest words lose their tails.
    while sum(map(len, encoded)) > room:
        longest = max(map(len, encoded))
        encoded = [ids[: longest - 1] for ids in encoded]
    return {
        "source": [*before, *flatten(encoded), *after],
        "starts": [*itertools.accumulate(map(len, encoded[:-1]), initial=len(before))],
    }


def example(instance: Instance, tokenizer: Tokenizer) -> Example:
    label = {"target": [instance.move.insert], "original": [instance.move.original]}
    return {**encode(instance.tokens, tokenizer), **label}


def warn_of_unknown_pieces(share: float, x: PathLike) -> None:
    if share > 0.05:
        logger.warning(
            f"The encoder does not know {share:.0%} of the pieces of {x}. Check its language "
            "and, for a test set of your own, `probing.unit` and `probing.codes`."
        )


def write_wrd_examples(
    x: PathLike, y: PathLike, tokenizer: Tokenizer, folder: PathLike, workers: int = 1
) -> None:
    def encode_row(row: tuple[int, Sequence[str]]) -> Example:
        return example(parse_instance(*row, x, y), tokenizer)

    write_examples(folder, encode_row, enumerate(read_together(x, y), 1), workers)
    warn_of_unknown_pieces(Examples(folder).share("source", tokenizer.unknown), x)
