"""A tuned phrase-based system, which translates any tokenised text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordorder.config.sections import Search
from wordorder.nn.folder import LANGUAGE_MODEL, PHRASE_TABLE
from wordorder.translation.phrase.decoding.model import PhraseModel
from wordorder.translation.phrase.decoding.stack_decoder import Decoder, decode_all, in_pieces
from wordorder.translation.phrase.features import read_weights
from wordorder.util.arrays import Array
from wordorder.util.parallel import chunked

_GUIDED_AT_ONCE = 1000

Pieces = list[tuple[Sequence[str], Array | None]]
"""A sentence as the decoder takes it: each piece's words, and the costs of their orders."""


@dataclass(frozen=True)
class Guide:
    log_odds: Callable[[Sequence[Sequence[str]]], Sequence[Array]]
    """Gives each sentence's [w, u]: that word w's translation comes before word u's."""
    cost: str
    """As `smt.order_cost`."""

    def costs(self, sentences: Sequence[Sequence[str]]) -> list[Array]:
        """Price putting w before u. The likelier of a pair's two orders is free."""
        against = (np.maximum(-matrix, 0) for matrix in self.log_odds(sentences))
        # For a probability p with log-odds x, 1 - 2p is tanh(-x / 2).
        return [x if self.cost == "log-odds" else np.tanh(x / 2) for x in against]


def translate(
    decoder: Decoder, sentences: Iterable[Sequence[str]], guide: Guide | None, workers: int = 1
) -> Iterator[list[str]]:
    """Yield each sentence's translation, which depends on no other sentence.

    A blank sentence stays blank, unknown words are copied, and a very long one goes in pieces.
    """

    def prepared() -> Iterator[Pieces]:
        for chunk in chunked(map(in_pieces, sentences), _GUIDED_AT_ONCE if guide else 1):
            flat = [piece for pieces in chunk for piece in pieces]
            costs = iter(guide.costs(flat) if guide else [None] * len(flat))
            yield from ([(piece, next(costs)) for piece in pieces] for pieces in chunk)

    def joined(pieces: Pieces) -> list[str]:
        return [word for piece in pieces for word in decoder.translate(*piece)]

    return decode_all(joined, prepared(), workers)


def load_decoder(folder: Path, search: Search) -> Decoder:
    model = PhraseModel(folder / PHRASE_TABLE, folder / LANGUAGE_MODEL)
    return Decoder(model, read_weights(folder / "weights.txt"), search)
