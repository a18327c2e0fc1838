"""A tuned phrase-based system, which translates any tokenised text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wordorder.config.sections import Search
from wordorder.translation.phrase.decoding.model import PhraseModel
from wordorder.translation.phrase.decoding.stack_decoder import Decoder, decode_all, in_pieces
from wordorder.translation.phrase.features import read_weights
from wordorder.util.arrays import Array
from wordorder.util.files import PathLike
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


def costs_of(sentences: Sequence[Sequence[str]], guide: Guide | None) -> Sequence[Array | None]:
    return guide.costs(sentences) if guide else [None] * len(sentences)


class PhraseEngine:
    """The folders of a phrase table and of a language model, and a file of weights."""

    def __init__(
        self,
        table: PathLike,
        language_model: PathLike,
        weights: PathLike,
        search: Search,
        guide: Guide | None = None,
    ) -> None:
        self._decoder = Decoder(PhraseModel(table, language_model), read_weights(weights), search)
        self._guide = guide

    def translate(
        self, sentences: Iterable[Sequence[str]], workers: int = 1
    ) -> Iterator[list[str]]:
        """Yield each sentence's translation, which depends on no other sentence.

        A blank sentence stays blank, unknown words are copied, and a very long one goes in pieces.
        """
        return decode_all(self._translate, self._prepare(sentences), workers)

    def _prepare(self, sentences: Iterable[Sequence[str]]) -> Iterator[Pieces]:
        for some in chunked(map(in_pieces, sentences), _GUIDED_AT_ONCE if self._guide else 1):
            costs = iter(costs_of([piece for pieces in some for piece in pieces], self._guide))
            yield from ([(piece, next(costs)) for piece in pieces] for pieces in some)

    def _translate(self, pieces: Pieces) -> list[str]:
        best = (self._decoder.nbest(words, 1, costs)[0] for words, costs in pieces)
        return [word for translation in best for word in translation.words]
