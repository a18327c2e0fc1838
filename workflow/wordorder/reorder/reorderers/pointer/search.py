"""Search for the pointer's best permutation."""

from collections.abc import Sequence

import torch
from torch import Tensor

from wordorder.nn.device import device_of
from wordorder.nn.search.beam import State
from wordorder.reorder.inputs import word_inputs
from wordorder.reorder.placing import Scorer, place_words
from wordorder.reorder.reorderers.pointer.network import Network
from wordorder.text.subwords import Encoded

BEAM = 8


def scorer(model: Network, sentences: Sequence[Encoded], state: State) -> Scorer:
    words = model.read(*word_inputs(sentences, device_of(model)))
    state.sentences |= {"words": words, "word_keys": model.word_keys(words)}

    def score(previous: Tensor, free: Tensor, state: State) -> Tensor:
        beams, placed = state.hypotheses, model.placed(state.sentences["words"], previous)
        before = beams["history"].flatten(0, 1) if "history" in beams else None
        beams["history"] = model.history(placed.flatten(0, 1)[:, None], before).view_as(placed)
        return model.scores(state.sentences["word_keys"], beams["history"], placed, previous, free)

    return score


def search(model: Network, sentences: Sequence[Encoded], beam: int) -> list[list[int]]:
    """Return the positions of each sentence's words in their new order."""
    lengths, state = torch.tensor(list(map(len, sentences)), device=device_of(model)), State()
    return place_words(lengths, state, beam, scorer(model, sentences, state))
