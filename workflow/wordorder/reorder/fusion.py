"""Search for an order with a language model beside a reorderer, or with the model alone.

Shapes: B sentences, K hypotheses of each, W words.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import torch
from torch import Tensor
from torch.nn import functional

from wordorder.config.sections import Language
from wordorder.config.types import structure
from wordorder.errors import UserError
from wordorder.nn.batches import in_batches, pad
from wordorder.nn.beam import State, beam_search
from wordorder.nn.device import inference, use_device
from wordorder.nn.folder import LANGUAGE_MODEL, LM, TEXT, Card, Description, Device, pinned_name
from wordorder.reorder.reorderer import Orderer, Reorderer, Sentences, load_reorderer
from wordorder.text.bpe import Bpe
from wordorder.text.pipeline import Pipeline
from wordorder.text.subwords import END, RESERVED
from wordorder.text.truecase import Truecaser
from wordorder.util.files import PathLike

Scorer = Callable[[Tensor, Tensor, State], Tensor]
"""Takes the words placed last [B, K], or -1 at the start, and those still free [B, K, W].
Updates the state, and scores each word as the next [B, K, W]."""
if TYPE_CHECKING:  # These load Numba and transformers, which a network alone does not need.
    from wordorder.lm.causal import CausalModel
    from wordorder.lm.next_word import NgramModel

BEAM = 8
DEFAULT_WEIGHT = 0.3


def place_words(
    lengths: Tensor, state: State, beam: int, scorer: Scorer, bonus: Scorer | None = None
) -> list[list[int]]:
    """Return the best order of each sentence's positions.

    The `scorer` gives logits. The `bonus` is added to their log-probabilities, and has one more
    column, for the sentence's end. The search's symbols are positions, after the reserved ids.
    """
    positions = torch.arange(int(lengths.max()), device=lengths.device)
    state.hypotheses["free"] = positions < lengths[:, None, None]

    def step(symbols: Tensor, state: State) -> Tensor:
        previous = (symbols - RESERVED).clamp(-1)
        free = state.hypotheses["free"] & (positions != previous[..., None])
        state.hypotheses["free"] = free
        scores = scorer(previous, free, state).masked_fill(~free, -torch.inf)
        logits = functional.pad(scores, (RESERVED, 0), value=-torch.inf)
        logits[..., END] = torch.where(free.any(-1), -torch.inf, 0.0)
        return logits

    def gains(symbols: Tensor, state: State) -> Tensor:
        assert bonus
        scores = bonus((symbols - RESERVED).clamp(-1), state.hypotheses["free"], state)
        padded = functional.pad(scores[..., :-1], (RESERVED, 0))
        padded[..., END] = scores[..., -1]
        return padded

    paths = beam_search(step, state, lengths + 1, beam, constraint=bonus and gains)
    return [[symbol - RESERVED for symbol in path] for path in paths]


def _by_orders(orders: Sequence[Sequence[int]], state: State, device: torch.device) -> Scorer:
    """Score by a reorderer's final order, if it has no `scorer`: each skipped word costs 1."""
    width = max(map(len, orders))
    state.sentences["order"] = pad([[*each, *range(len(each), width)] for each in orders], device)

    def score(previous: Tensor, free: Tensor, state: State) -> Tensor:
        order = state.sentences["order"][:, None].expand_as(free)
        places = order.argsort(-1)
        ahead = free.gather(2, order).cumsum(-1).gather(2, places)
        here = ahead.gather(2, previous.clamp(0)[..., None]) * (previous[..., None] >= 0)
        return -(ahead - 1 - here).abs().float()

    return score


@dataclass(frozen=True)
class Fused(Orderer):
    reorderer: Reorderer | None
    lm: "NgramModel | CausalModel"
    weight: float
    device: torch.device

    def order_parts(self, parts: Sentences, beam: int) -> list[list[int]]:
        if self.reorderer and not self.weight:
            return self.reorderer.order_parts(parts, beam)
        with inference(self.reorderer.model) if self.reorderer else torch.no_grad():
            return in_batches(partial(self._search, beam), parts, len, self.lm.budget(beam))

    def _scorer(self, sentences: Sentences, state: State) -> Scorer:
        if not (own := self.reorderer):
            return lambda previous, free, state: free.float()
        if not own.component.defines("scorer"):
            return _by_orders(own.order_parts(sentences, own.default_beam), state, self.device)
        return own.component.get("scorer")(own.model, own.encode(sentences), state)

    def _search(self, beam: int, sentences: list[Sequence[str]]) -> list[list[int]]:
        state = State()
        scorer, gains = self._scorer(sentences, state), self.lm.gains(sentences, state, self.device)
        equals = [[-1] * len(s) if self.reorderer else _previous_equal(s) for s in sentences]
        state.sentences["equals"] = pad(equals, self.device)

        def bonus(previous: Tensor, free: Tensor, state: State) -> Tensor:
            scores = self.weight * gains(previous, free, state)
            # To a language model alone, equal words are one candidate: the first that is free.
            equal = state.sentences["equals"][:, None].expand_as(free)
            scores[..., :-1].masked_fill_((equal >= 0) & free.gather(2, equal.clamp(0)), -torch.inf)
            return scores

        lengths = torch.tensor(list(map(len, sentences)), device=self.device)
        return place_words(lengths, state, beam, scorer, bonus)


def _previous_equal(words: Sequence[str]) -> list[int]:
    """For each word, find the last equal one before it, or else give -1."""
    equal = ([i for i in range(place) if words[i] == word] for place, word in enumerate(words))
    return [max(places, default=-1) for places in equal]


def _checkpoint(name: str, language: Language, device: torch.device) -> "NgramModel | CausalModel":
    from wordorder.lm.causal import CausalModel

    return CausalModel(name, language, device)


def load_orderer(folder: PathLike, device: Device, description: Description) -> Orderer:
    """Open a reorderer, with its language model if it has one."""
    own = None if description["kind"] == LM else load_reorderer(folder, device, description)
    if own and LM not in description:
        return own
    pipeline, place, lm = Pipeline.load(Path(folder, TEXT)), use_device(device), description[LM]
    if "checkpoint" in lm:
        model = _checkpoint(pinned_name(lm), pipeline.language, place)
    else:
        from wordorder.lm import next_word

        model = next_word.NgramModel(Path(folder, LANGUAGE_MODEL))
    card = structure(Card, description)
    return Fused(Path(folder), card, pipeline, BEAM, own, model, lm["weight"], place)


def with_language_model(
    model: Orderer | None,
    checkpoint: str | None,
    weight: float | None,
    language: str,
    device: Device,
) -> Orderer:
    """Give a model another language model or weight. With no model, the text is in `language`."""
    if weight is not None and not 0 <= weight <= 100:
        raise UserError(f"The language model's weight must be from 0 to 100, not {weight}.")
    if not checkpoint:
        if not model:
            raise UserError("Name a model's folder, a language model with --lm, or both.")
        if weight is None:
            return model
        if not isinstance(model, Fused):
            raise UserError("A weight needs a language model. Give --lm, or a folder that has one.")
        return replace(model, weight=weight)
    if model:
        folder, card, pipeline = model.folder, model.card, model.pipeline
    else:
        given, folder = Language(code=language), Path(checkpoint)
        card = Card(f"The language model {checkpoint}.", language, language)
        pipeline = Pipeline(given, Truecaser([], given), Bpe([]))
    own = model.reorderer if isinstance(model, Fused) else model
    assert own is None or isinstance(own, Reorderer)
    place = use_device(device)
    weight = (DEFAULT_WEIGHT if own else 1.0) if weight is None else weight
    lm = _checkpoint(checkpoint, pipeline.language, place)
    return Fused(folder, card, pipeline, BEAM, own, lm, weight, place)
