"""A trained reorderer, ready to use on any text."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch

from wordorder.errors import UserError
from wordorder.nn.batches import in_batches
from wordorder.nn.device import default_device, device_of, inference, search_budget
from wordorder.nn.folder import TEXT, load_weights, read_description
from wordorder.nn.search.generation import generate
from wordorder.nn.search.parts import MOST_WORDS, in_parts
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.reorder.examples import Encoded
from wordorder.reorder.reorderers.pointer.search import point
from wordorder.reorder.reorderers.transformer.search import permute
from wordorder.reorder.training import build
from wordorder.text.normalise import normalise
from wordorder.text.subwords import Subwords, flatten
from wordorder.text.vocabulary import UNKNOWN
from wordorder.util.files import PathLike

MOST_PIECES = 40
"""Of a longer word (a URL, a run of symbols) the network reads only the two ends."""

SEARCHES: dict[str, tuple[Callable[[Any, Sequence[Encoded], int], list[list[int]]], int]] = {
    "pointer": (point, 8),
    "transformer": (permute, 5),
}
"""For each kind of network, its search for a permutation and its usual beam."""


@dataclass(frozen=True)
class Reorderer:
    kind: str
    model: torch.nn.Module
    subwords: Subwords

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
        if isinstance(lines, str):
            raise UserError("reorder takes a list of lines, not one string. Write [line].")
        split = self.subwords.pipeline.words if raw else lambda line: normalise(line).split()
        sentences = [split(line) for line in lines]
        if constrained or not isinstance(self.model, Seq2Seq):
            orders = zip(sentences, self.orders(sentences, beam), strict=True)
            return [" ".join(words[i] for i in order) for words, order in orders]
        rewritten = in_parts(partial(self._rewrite, self.model, self._beam(beam)), sentences)
        return [" ".join(itertools.chain(*parts)) for parts in rewritten]

    def orders(
        self, sentences: Sequence[Sequence[str]], beam: int | None = None
    ) -> list[list[int]]:
        """Return the positions of each sentence's words in their new order."""
        search, beam = SEARCHES[self.kind][0], self._beam(beam)
        budget = search_budget(device_of(self.model), beam)

        def order(parts: list[Sequence[str]]) -> list[list[int]]:
            sentences_ids = [
                [_shorten(ids) for ids in self.subwords.encode_words(words)] for words in parts
            ]
            return in_batches(
                lambda batch: search(self.model, batch, beam), sentences_ids, _count_pieces, budget
            )

        with inference(self.model):
            return [
                [number * MOST_WORDS + i for number, part in enumerate(parts) for i in part]
                for parts in in_parts(order, sentences)
            ]

    def _beam(self, beam: int | None) -> int:
        if beam is not None and beam < 1:
            raise UserError(f"The beam must be at least 1, not {beam}.")
        return beam or SEARCHES[self.kind][1]

    def _rewrite(self, model: Seq2Seq, beam: int, parts: list[Sequence[str]]) -> list[list[str]]:
        """Decode freely. Words that the model cannot write are set aside, and keep their places."""
        sentences_ids = [self.subwords.encode_words(words) for words in parts]
        sources = [flatten(filter(_writable, encoded)) for encoded in sentences_ids]
        outputs = [self.subwords.decode(ids) for ids in generate(model, sources, beam, 1.0)]
        for words, encoded, output in zip(parts, sentences_ids, outputs, strict=True):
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


def load(folder: PathLike, device: str | torch.device | None = None) -> Reorderer:
    """Open a reorderer's model folder, on a GPU if there is one."""
    description = read_description(folder)
    if description["kind"] not in SEARCHES:
        raise UserError(
            f"{folder} holds a {description['kind']} model, which does not reorder. "
            "Name a folder under models/reordering/."
        )
    model = build(description)
    load_weights(model, folder)
    model.to(device or default_device()).eval()
    return Reorderer(description["kind"], model, Subwords.load(Path(folder, TEXT)))
