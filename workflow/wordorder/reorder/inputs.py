"""Sentences as the networks that have one vector a word read them."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from wordorder.nn.batches import pad
from wordorder.text.subwords import Encoded


class WithStates(list[Sequence[int]]):
    """A sentence's pieces, with a frozen encoder's state for each word."""

    def __init__(self, words: Encoded, states: Tensor) -> None:
        super().__init__(words)
        self.states = states


def word_inputs(sentences: Sequence[Encoded], device: torch.device) -> list[Tensor]:
    """Return each word's first piece and its last [B, W], and any states [B, W, D]."""
    ends = [pad([[ids[end] for ids in words] for words in sentences], device) for end in (0, -1)]
    states = [words.states for words in sentences if isinstance(words, WithStates)]
    return [*ends, pad_sequence(states, batch_first=True).to(device)] if states else ends
