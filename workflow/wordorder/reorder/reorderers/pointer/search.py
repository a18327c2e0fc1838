"""Search for the pointer's best permutation."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from wordorder.nn.batches import pad
from wordorder.nn.device import device_of
from wordorder.nn.search.beam import State, beam_search
from wordorder.reorder.reorderers.pointer.example import word_ends
from wordorder.reorder.reorderers.pointer.network import Network
from wordorder.text.subwords import Encoded
from wordorder.text.vocabulary import END, PAD, RESERVED

BEAM = 8


def step(model: Network, symbols: Tensor, state: State) -> Tensor:
    """Place a word. The search's symbols are positions, counted from the first unreserved id."""
    words, beams = state.sentences["words"], state.hypotheses
    previous = (symbols - RESERVED).clamp(-1)
    positions = torch.arange(words.size(1), device=words.device)
    free = beams["free"] = beams["free"] & (positions != previous[..., None])
    before = beams["history"].flatten(0, 1) if "history" in beams else None
    placed = model.placed(words, previous)
    beams["history"] = model.history(placed.flatten(0, 1)[:, None], before).view_as(placed)
    scores = model.scores(state.sentences["word_keys"], beams["history"], placed, previous, free)
    logits = functional.pad(scores.masked_fill(~free, -torch.inf), (RESERVED, 0), value=-torch.inf)
    logits[..., END] = torch.where(free.any(-1), -torch.inf, 0.0)
    return logits


def search(model: Network, sentences: Sequence[Encoded], beam: int) -> list[list[int]]:
    """Return the positions of each sentence's words in their new order."""
    ends = [word_ends(encoded) for encoded in sentences]
    first, last = (pad([e[field] for e in ends], device_of(model)) for field in ("source", "last"))
    mask = first != PAD
    words = model.read(first, last)
    state = State({"words": words, "word_keys": model.word_keys(words)}, {"free": mask[:, None]})
    paths = beam_search(partial(step, model), state, mask.sum(1), beam)
    return [[symbol - RESERVED for symbol in path] for path in paths]
