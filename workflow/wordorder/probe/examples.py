"""Number WRD instances, for any encoder's subwords."""

import itertools
import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple

from wordorder.errors import UserError
from wordorder.files import PathLike, read_together
from wordorder.nn.examples import Example, Examples, write_examples
from wordorder.nn.subwords import Subwords, flatten
from wordorder.nn.vocabulary import END, UNKNOWN
from wordorder.probe.instances import parse_instance
from wordorder.probe.moves import Instance

logger = logging.getLogger(__name__)


class Speller(NamedTuple):
    """How an encoder wants a sentence: each token's pieces, between two runs of markers."""

    spell: Callable[[Sequence[str]], list[list[int]]]
    unknown: int
    before: Sequence[int] = ()
    after: Sequence[int] = ()
    most_pieces: int = 10_000


def own_speller(folder: PathLike, unit: str) -> Speller:
    """End a sentence as a translation model's source does."""
    subwords = Subwords.load(folder)

    def spell_pieces(pieces: Sequence[str]) -> list[list[int]]:
        return [[number] for number in subwords.vocabulary.encode(pieces)]

    return Speller(subwords.spell if unit == "word" else spell_pieces, UNKNOWN, after=[END])


def example(instance: Instance, speller: Speller) -> Example:
    """The detector sees the state at each of `starts`: a token's first piece."""
    spellings = speller.spell(instance.tokens)
    room = speller.most_pieces - len(speller.before) - len(speller.after)
    if len(spellings) > room:
        raise UserError(
            f"The sentence that starts with '{' '.join(instance.tokens[:5])}' has "
            f"{len(spellings):,} tokens, but the encoder reads at most {room:,}. "
            "Lower `text.max_tokens`, or shorten that line of your test set."
        )
    # Where the pieces do not fit, the longest words lose their tails.
    while sum(map(len, spellings)) > room:
        longest = max(map(len, spellings))
        spellings = [ids[: longest - 1] for ids in spellings]
    return {
        "source": [*speller.before, *flatten(spellings), *speller.after],
        "starts": [*itertools.accumulate(map(len, spellings[:-1]), initial=len(speller.before))],
        "target": [instance.move.insert],
        "original": [instance.move.original],
    }


def write_wrd_examples(
    x: PathLike, y: PathLike, speller: Speller, folder: PathLike, workers: int = 1
) -> None:
    def number(row: tuple[int, Sequence[str]]) -> Example:
        return example(parse_instance(*row, x, y), speller)

    write_examples(folder, number, enumerate(read_together(x, y), 1), workers)
    if (unknown := Examples(folder).share("source", speller.unknown)) > 0.05:
        logger.warning(
            f"The encoder does not know {unknown:.0%} of the pieces of {x}. Check its language "
            "and, for a test set of your own, `probing.unit` and `probing.codes`."
        )
