"""A trained reorderer, ready to use on any text."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from wordorder.components import REORDERERS, Component
from wordorder.config.models import Architecture
from wordorder.errors import UserError
from wordorder.nn.batches import in_batches
from wordorder.nn.device import device_of, inference, search_budget
from wordorder.nn.folder import TEXT, Card, Description, Device, open_folder, pinned_name
from wordorder.nn.inference import MAX_WORDS, TrainedModel, in_parts
from wordorder.nn.weights import load_weights, stored_config
from wordorder.reorder.inputs import WithStates
from wordorder.text.pipeline import Pipeline
from wordorder.text.subwords import UNKNOWN, Encoded, Subwords, flatten
from wordorder.util.files import PathLike
from wordorder.util.parallel import chunked

Sentences = Sequence[Sequence[str]]
Result = TypeVar("Result")

MAX_PIECES = 40
"""A longer word, such as a URL, is read by its first and last piece only."""


@dataclass(frozen=True)
class Orderer(TrainedModel, ABC):
    pipeline: Pipeline
    default_beam: int
    """Used if the model folder stores no beam."""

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
        self.check_language(sentences := self.tokens(lines, self.pipeline if raw else None))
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
            [number * MAX_WORDS + i for number, part in enumerate(parts) for i in part]
            for parts in in_parts(lambda parts: self.order_parts(parts, width), sentences)
        ]

    def beam(self, asked: int | None) -> int:
        if asked is not None and asked < 1:
            raise UserError(f"The beam must be at least 1, not {asked}.")
        return asked or self.card.decoding.beam or self.default_beam

    @abstractmethod
    def order_parts(self, parts: Sentences, beam: int) -> list[list[int]]:
        """Order sentences of 1 to `MAX_WORDS` words."""


def build(reorderer: Component, config: Architecture, description: Description) -> nn.Module:
    states = [description["pretrained"]["width"]] if "pretrained" in description else []
    network = reorderer.get("Network")
    return network(config.with_options(reorderer), description["vocabulary"], *states)


@dataclass(frozen=True)
class Reorderer(Orderer):
    component: Component
    model: torch.nn.Module
    subwords: Subwords
    search: str
    """The name of the component's function."""
    states: Callable[[Sentences], list[torch.Tensor]] | None

    def reorder_words(
        self, sentences: Sentences, beam: int | None = None, constrained: bool = True
    ) -> list[list[str]]:
        if constrained or not self.component.defines("rewrite"):
            return super().reorder_words(sentences, beam)
        with inference(self.model):
            rewritten = in_parts(partial(self._rewrite, self.beam(beam)), sentences)
        return [list(itertools.chain(*parts)) for parts in rewritten]

    def order_parts(self, parts: Sentences, beam: int) -> list[list[int]]:
        search, budget = partial(self._search, beam), search_budget(device_of(self.model), beam)
        return self._in_batches(search, parts, budget)

    def precedence(self, sentences: Sequence[Sequence[str]]) -> list[NDArray[np.float32]]:
        """Give a pairwise model's log-odds [w, u] that word w goes before word u, per sentence."""
        if not self.component.defines("precedence"):
            raise UserError("This model scores no pairs of words. Load a pairwise model.")
        if not all(0 < len(words) <= MAX_WORDS for words in sentences):
            raise UserError(f"Give sentences of 1 to {MAX_WORDS} words, each as a list.")
        score = partial(self.component.get("precedence"), self.model)
        budget = search_budget(device_of(self.model), 1)
        found = self._in_batches(score, sentences, budget)
        return [matrix.contiguous().numpy() for matrix in found]

    def encode(self, sentences: Sentences) -> list[Encoded]:
        encoded = [list(map(_shorten, self.subwords.encode_words(words))) for words in sentences]
        return [*map(WithStates, encoded, self.states(sentences))] if self.states else [*encoded]

    def _in_batches(
        self,
        function: Callable[[list[Encoded]], Sequence[Result]],
        sentences: Sentences,
        budget: int,
    ) -> list[Result]:
        # A frozen encoder's states for very many sentences would fill the memory.
        groups = chunked(sentences, 2000) if self.states else [sentences]
        with inference(self.model):
            encoded = map(self.encode, groups)
            found = (in_batches(function, group, _count_pieces, budget) for group in encoded)
            return list(itertools.chain.from_iterable(found))

    def _search(self, beam: int, batch: Sequence[Encoded]) -> list[list[int]]:
        with self.component.reporting_errors("search"):
            found = self.component.get(self.search)(self.model, batch, beam)
            orders = [list(map(int, order)) for order in found]
        if list(map(sorted, orders)) != [list(range(len(words))) for words in batch]:
            raise self.component.error(
                "search",
                "must return, for each sentence, each of its words' positions once. "
                "Has it kept the padding?",
            )
        return orders

    def _rewrite(self, beam: int, parts: list[Sequence[str]]) -> list[list[str]]:
        """Decode freely. Words that the model cannot write are set aside, and keep their places."""
        sentences = [self.subwords.encode_words(words) for words in parts]
        sources = [flatten(filter(_writable, encoded)) for encoded in sentences]
        with self.component.reporting_errors("rewrite"):
            rewritten = self.component.get("rewrite")(self.model, sources, beam)
            outputs = [self.subwords.decode(ids) for ids, _ in zip(rewritten, parts, strict=True)]
        for words, encoded, output in zip(parts, sentences, outputs, strict=True):
            for position, ids in enumerate(encoded):
                if not _writable(ids):
                    output.insert(position, words[position])
        return outputs


def _writable(ids: Sequence[int]) -> bool:
    return UNKNOWN not in ids and len(ids) <= MAX_PIECES


def _shorten(ids: list[int]) -> list[int]:
    return ids if len(ids) <= MAX_PIECES else [ids[0], ids[-1]]


def _count_pieces(encoded: Encoded) -> int:
    return sum(map(len, encoded))


def load_reorderer(
    folder: PathLike, device: Device = None, known: Description | None = None
) -> Reorderer:
    """Open a reorderer's network, without any language model that its folder has too."""
    description = known or open_folder(folder)
    component = REORDERERS.find_stored(folder, description["kind"])
    model = build(component, stored_config(folder, description), description)
    load_weights(model, folder, device)
    subwords, states = Subwords.load(Path(folder, TEXT)), None
    code = subwords.pipeline.language.code
    card = Card(f"A {component.name} that reorders {code}.", code, code).or_stored(description)
    if "pretrained" in description:
        from wordorder.nn.frozen import WordEncoder

        states = WordEncoder(pinned_name(description["pretrained"]), code, device_of(model)).words
    sorts = component.is_built_in and component.defines("sort") and "bracketing" not in description
    search = "sort" if sorts else "search"
    common = Path(folder), card, subwords.pipeline, component.get("BEAM", 1)
    return Reorderer(*common, component, model, subwords, search, states)
