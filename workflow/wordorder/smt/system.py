"""A tuned phrase-based system, which translates any tokenised text."""

from collections.abc import Iterable, Iterator, Sequence

from wordorder.config.sections import Search
from wordorder.smt.decoding.model import Model
from wordorder.smt.decoding.stack_decoder import Decoder, decode_all
from wordorder.smt.features import read_weights
from wordorder.util.files import PathLike


class PhraseSystem:
    """The folders of a phrase table and of a language model, and a file of weights."""

    def __init__(
        self, table: PathLike, language_model: PathLike, weights: PathLike, search: Search
    ) -> None:
        self._decoder = Decoder(Model(table, language_model), read_weights(weights), search)

    def translate(
        self, sentences: Iterable[Sequence[str]], workers: int = 1
    ) -> Iterator[list[str]]:
        """Yield each sentence's translation, which depends on no other sentence.

        A blank sentence stays blank, unknown words are copied, and a very long one goes in pieces.
        """
        return decode_all(self._decoder.translate, sentences, workers)
