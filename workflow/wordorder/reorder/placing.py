"""A beam search that places one word at a time, for a network, a language model, or both.

Shapes: B sentences, K hypotheses of each, W words.
"""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from wordorder.nn.search.beam import State, beam_search
from wordorder.text.vocabulary import END, RESERVED

Scorer = Callable[[Tensor, Tensor, State], Tensor]
"""Takes the words placed last [B, K], or -1 at the start, and those still free [B, K, W].
Updates the state, and scores each word as the next [B, K, W]."""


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
