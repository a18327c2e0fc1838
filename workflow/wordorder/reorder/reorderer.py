"""A trained reorderer, ready to use on any text."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from wordorder.components import REORDERERS, Component
from wordorder.errors import UserError
from wordorder.nn.batches import in_batches
from wordorder.nn.card import Card, TrainedModel, as_lines, stored_card
from wordorder.nn.device import device_of, inference, search_budget
from wordorder.nn.folder import TEXT, Description, Device, open_folder
from wordorder.nn.search.parts import MOST_WORDS, in_parts
from wordorder.nn.weights import load_weights, stored_config
from wordorder.text.normalise import normalise
from wordorder.text.subwords import Encoded, Subwords, flatten
from wordorder.text.vocabulary import UNKNOWN
from wordorder.util.files import PathLike

MOST_PIECES = 40
"""Of a longer word (a URL, a run of symbols) the network reads only the two ends."""


@dataclass(frozen=True)
class Reorderer(TrainedModel):
    component: Component
    model: torch.nn.Module
    subwords: Subwords

    @property
    def kind(self) -> str:
        return self.component.name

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
        split = self.subwords.pipeline.words if raw else lambda line: normalise(line).split()
        sentences = [split(line) for line in as_lines(lines)]
        self.check_language(sentences)
        return sentences

    def reorder_words(
        self, sentences: Sequence[Sequence[str]], beam: int | None = None, constrained: bool = True
    ) -> list[list[str]]:
        if constrained or not self.component.defines("rewrite"):
            orders = zip(sentences, self.orders(sentences, beam), strict=True)
            return [[words[i] for i in order] for words, order in orders]
        with inference(self.model):
            rewritten = in_parts(partial(self._rewrite, self._beam(beam)), sentences)
        return [list(itertools.chain(*parts)) for parts in rewritten]

    def orders(
        self, sentences: Sequence[Sequence[str]], beam: int | None = None
    ) -> list[list[int]]:
        """Return the positions of each sentence's words in their new order."""
        beam = self._beam(beam)
        search, budget = partial(self._search, beam), search_budget(device_of(self.model), beam)

        def order(parts: list[Sequence[str]]) -> list[list[int]]:
            return in_batches(search, self._encode(parts), _count_pieces, budget)

        with inference(self.model):
            return [
                [number * MOST_WORDS + i for number, part in enumerate(parts) for i in part]
                for parts in in_parts(order, sentences)
            ]

    def precedence(self, sentences: Sequence[Sequence[str]]) -> list[NDArray[np.float32]]:
        """Of a pairwise model: each sentence's log-odds [w, u] that word w goes before word u."""
        if not self.component.defines("precedence"):
            raise UserError(f"A {self.kind} scores no pairs of words. Load a pairwise model.")
        if not all(0 < len(words) <= MOST_WORDS for words in sentences):
            raise UserError(f"Give sentences of 1 to {MOST_WORDS} words, each as a list.")
        score = partial(self.component.get("precedence"), self.model)
        budget = search_budget(device_of(self.model), 1)
        with inference(self.model):
            found = in_batches(score, self._encode(sentences), _count_pieces, budget)
        return [matrix.contiguous().numpy() for matrix in found]

    def _encode(self, sentences: Sequence[Sequence[str]]) -> list[Encoded]:
        return [list(map(_shorten, self.subwords.encode_words(words))) for words in sentences]

    def _beam(self, beam: int | None) -> int:
        if beam is not None and beam < 1:
            raise UserError(f"The beam must be at least 1, not {beam}.")
        return beam or self.card.decoding.beam or self.component.get("BEAM", 1)

    def _search(self, beam: int, batch: Sequence[Encoded]) -> list[list[int]]:
        with self.component.blamed("search"):
            found = self.component.get("search")(self.model, batch, beam)
            orders = [list(map(int, order)) for order in found]
        if list(map(sorted, orders)) != [list(range(len(words))) for words in batch]:
            raise self.component.fault(
                "search",
                "must return, for each sentence, each of its words' positions once. "
                "Has it kept the padding?",
            )
        return orders

    def _rewrite(self, beam: int, parts: list[Sequence[str]]) -> list[list[str]]:
        """Decode freely. Words that the model cannot write are set aside, and keep their places."""
        sentences = [self.subwords.encode_words(words) for words in parts]
        sources = [flatten(filter(_writable, encoded)) for encoded in sentences]
        with self.component.blamed("rewrite"):
            rewritten = self.component.get("rewrite")(self.model, sources, beam)
            outputs = [self.subwords.decode(ids) for ids, _ in zip(rewritten, parts, strict=True)]
        for words, encoded, output in zip(parts, sentences, outputs, strict=True):
            for position, ids in enumerate(encoded):
                if not _writable(ids):
                    output.insert(position, words[position])
        return outputs


def _writable(ids: Sequence[int]) -> bool:
    return UNKNOWN not in ids and len(ids) <= MOST_PIECES


def _shorten(ids: list[int]) -> list[int]:
    return ids if len(ids) <= MOST_PIECES else [ids[0], ids[-1]]


def _count_pieces(encoded: Encoded) -> int:
    return sum(map(len, encoded))


def load_reorderer(
    folder: PathLike, device: Device = None, known: Description | None = None
) -> Reorderer:
    description = known or open_folder(folder)
    component = REORDERERS.find_stored(folder, description["kind"])
    model = component.get("Network")(stored_config(folder, description), description["vocabulary"])
    load_weights(model, folder, device)
    subwords = Subwords.load(Path(folder, TEXT))
    code = subwords.pipeline.language.code
    card = stored_card(description, Card(f"A {component.name} that reorders {code}.", code, code))
    return Reorderer(Path(folder), card, component, model, subwords)
