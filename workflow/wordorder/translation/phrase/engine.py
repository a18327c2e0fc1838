"""A tuned phrase-based system, which translates any tokenised text."""

from collections.abc import Iterable, Iterator, Sequence

from wordorder.config.sections import Search
from wordorder.translation.phrase.decoding.model import PhraseModel
from wordorder.translation.phrase.decoding.stack_decoder import Decoder, decode_all, in_pieces
from wordorder.translation.phrase.features import read_weights
from wordorder.translation.phrase.guide import Guide, costs_of
from wordorder.util.arrays import Array
from wordorder.util.files import PathLike
from wordorder.util.parallel import chunked

_GUIDED_AT_ONCE = 1000

Pieces = list[tuple[Sequence[str], Array | None]]
"""A sentence as the decoder takes it: each piece's words, and the costs of their orders."""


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
