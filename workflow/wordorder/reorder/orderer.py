"""What every model that puts words in order can do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wordorder.errors import UserError
from wordorder.nn.card import TrainedModel, as_lines
from wordorder.nn.search.parts import MOST_WORDS, in_parts
from wordorder.text.normalise import normalise
from wordorder.text.pipeline import Pipeline

Sentences = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Orderer(TrainedModel):
    pipeline: Pipeline

    def reorder(
        self,
        lines: Iterable[str],
        *,
        raw: bool = False,
        beam: int | None = None,
        constrained: bool = True,
    ) -> list[str]:
        """Reorder the tokens of each line; with `raw`, tokenise and truecase it first.

        Every output is a permutation of its input, unless `constrained` is off for a transformer.
        """
        reordered = self.reorder_words(self.words(lines, raw=raw), beam, constrained)
        return list(map(" ".join, reordered))

    def words(self, lines: Iterable[str], *, raw: bool = False) -> list[list[str]]:
        """Return the tokens that `reorder` would move."""
        split = self.pipeline.words if raw else lambda line: normalise(line).split()
        sentences = [split(line) for line in as_lines(lines)]
        self.check_language(sentences)
        return sentences

    def reorder_words(
        self, sentences: Sentences, beam: int | None = None, constrained: bool = True
    ) -> list[list[str]]:
        orders = zip(sentences, self.orders(sentences, beam), strict=True)
        return [[words[i] for i in order] for words, order in orders]

    def orders(self, sentences: Sentences, beam: int | None = None) -> list[list[int]]:
        """Return the positions of each sentence's words in their new order."""
        width = self.beam(beam)
        return [
            [number * MOST_WORDS + i for number, part in enumerate(parts) for i in part]
            for parts in in_parts(lambda parts: self.order_parts(parts, width), sentences)
        ]

    def beam(self, asked: int | None) -> int:
        if asked is not None and asked < 1:
            raise UserError(f"The beam must be at least 1, not {asked}.")
        return asked or self.card.decoding.beam or self.usual_beam()

    def usual_beam(self) -> int:
        raise NotImplementedError

    def order_parts(self, parts: Sentences, beam: int) -> list[list[int]]:
        """Order sentences of 1 to `MOST_WORDS` words."""
        raise NotImplementedError
