"""The input side of the networks that have one vector for each word."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from wordorder.config.models import Architecture
from wordorder.nn.batches import pad
from wordorder.nn.layers import Embedding, Encoder, Projection, WordDropout
from wordorder.text.subwords import PAD, Encoded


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


class WordReader(nn.Module):
    projection: Projection | None
    """Projects a frozen encoder's states. Create it last, so the other weights start the same."""

    def __init__(self, config: Architecture, vocabulary: int) -> None:
        super().__init__()
        self.word_dropout = WordDropout(config.word_dropout)
        self.first, self.last = (Embedding(vocabulary, config.width) for _ in range(2))
        self.encoder = Encoder(config)

    def read(self, first: Tensor, last: Tensor, states: Tensor | None = None) -> Tensor:
        """Encode words, given their first and last pieces [B, W], and any encoder's states."""
        embedded = self.first(self.word_dropout(first)) + self.last(self.word_dropout(last))
        embedded = embedded * 0.5**0.5
        if self.projection and states is not None:
            embedded = embedded + self.projection(states.float())
        return self.encoder(embedded, first != PAD)
