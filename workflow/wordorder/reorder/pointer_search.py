"""Search for the pointer's best permutation."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from wordorder.nn.batches import pad
from wordorder.nn.device import device_of
from wordorder.nn.search import State, beam_search
from wordorder.nn.vocabulary import END, PAD, RESERVED
from wordorder.reorder.examples import Spellings, word_ends
from wordorder.reorder.pointer import Pointer


def step(model: Pointer, symbols: Tensor, state: State) -> Tensor:
    """Place a word. The search's symbols are positions, counted from the first unreserved id."""
    words, beams = state.sentences["words"], state.hypotheses
    previous = (symbols - RESERVED).clamp(-1)
    positions = torch.arange(words.size(1), device=words.device)
    free = beams["free"] = beams["free"] & (positions != previous[..., None])
    before = beams["history"].flatten(0, 1) if "history" in beams else None
    placed = model.placed(words, previous)
    beams["history"] = model.history(placed.flatten(0, 1)[:, None], before).view_as(placed)
    scores = model.scores(state.sentences["offers"], beams["history"], placed, previous, free)
    logits = functional.pad(scores.masked_fill(~free, -torch.inf), (RESERVED, 0), value=-torch.inf)
    logits[..., END] = torch.where(free.any(-1), -torch.inf, 0.0)
    return logits


def point(model: Pointer, sentences: Sequence[Spellings], beam: int) -> list[list[int]]:
    """Return the positions of each sentence's words in their new order."""
    ends = [word_ends(spellings) for spellings in sentences]
    first, last = (pad([e[field] for e in ends], device_of(model)) for field in ("source", "last"))
    real = first != PAD
    words = model.read(first, last)
    state = State({"words": words, "offers": model.offers(words)}, {"free": real[:, None]})
    paths = beam_search(partial(step, model), state, real.sum(1), beam)
    return [[symbol - RESERVED for symbol in path] for path in paths]
