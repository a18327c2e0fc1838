"""A reorderer that predicts the permutation itself, so it cannot drop or invent a word.

Shapes: B sentences, W words, D the width, and T moments of choice: the steps of one sentence
in training, or its hypotheses in the search.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from wordorder.config.models import Architecture
from wordorder.nn.batches import Batch
from wordorder.nn.encoder import Encoder
from wordorder.nn.layers import Embedding, Gru, linear
from wordorder.text.vocabulary import PAD, UNKNOWN

REACH = 12
"""Longer jumps and higher ranks than this share one bias."""
SPAN = 2 * REACH + 1
BIASES = 2 * SPAN + REACH + 1 + 4


def situations(previous: Tensor, free: Tensor) -> list[Tensor]:
    """Describe where each word [B, T, W] stands, in four ways, as indices into one row of biases.

    They are: the jump from the word placed last; that jump counted in free words; the word's
    rank among the free; and which of its two neighbours are free.
    """
    jumps = torch.arange(free.size(-1), device=free.device) - previous[..., None]
    ranks = free.cumsum(-1) - 1
    free_jumps = ranks - (free & (jumps < 0)).sum(-1, keepdim=True)
    around = functional.pad(free, (1, 1)).long()
    return [
        jumps.clamp(-REACH, REACH) + REACH,
        free_jumps.clamp(-REACH, REACH) + REACH + SPAN,
        ranks.clamp(0, REACH) + 2 * SPAN,
        2 * around[..., :-2] + around[..., 2:] + BIASES - 4,
    ]


class Network(nn.Module):
    def __init__(self, shape: Architecture, vocabulary: int) -> None:
        super().__init__()
        self.word_dropout = shape.word_dropout
        self.first = Embedding(vocabulary, shape.width)
        self.last = Embedding(vocabulary, shape.width)
        self.encoder = Encoder(shape)
        self.start = nn.Parameter(torch.zeros(shape.width))
        self.history = Gru(shape.width)
        self.dropout = nn.Dropout(shape.dropout)
        self.context = linear(2 * shape.width, 2 * shape.width)
        self.query = linear(2 * shape.width, shape.width)
        self.key = linear(shape.width, shape.width)
        self.state_biases = nn.Linear(2 * shape.width, BIASES)
        self.word_biases = nn.Linear(shape.width, BIASES)

    def read(self, first: Tensor, last: Tensor) -> Tensor:
        """Encode words, given the ids of their first and last pieces [B, W]."""
        mask = first != PAD
        if self.training and self.word_dropout:
            first, last = (
                ids.masked_fill(
                    torch.rand_like(ids, dtype=torch.float) < self.word_dropout, UNKNOWN
                )
                for ids in (first, last)
            )
        return self.encoder((self.first(first) + self.last(last)) * 0.5**0.5, mask)

    def placed(self, words: Tensor, previous: Tensor) -> Tensor:
        """Return the vectors of the words placed last [B, T], where -1 stands for none yet."""
        index = previous.clamp(0)[..., None].expand(-1, -1, words.size(-1))
        return torch.where(previous[..., None] < 0, self.start, words.gather(1, index))

    def word_keys(self, words: Tensor) -> Tensor:
        """Return what of the words [B, D + BIASES, W] is the same at every moment of choice."""
        return torch.cat([self.key(words) * words.size(-1) ** -0.5, self.word_biases(words)], -1).mT

    def scores(
        self, word_keys: Tensor, states: Tensor, placed: Tensor, previous: Tensor, free: Tensor
    ) -> Tensor:
        """Score the words [B, T, W] that are still `free`, to come after `previous` [B, T]."""
        context = self.dropout(functional.relu(self.context(torch.cat([states, placed], dim=-1))))
        # Both the moment and the word have their say on each situation.
        by_state, by_word = self.state_biases(context), word_keys[:, -BIASES:]
        scores = self.query(context) @ word_keys[:, :-BIASES]
        for situation in situations(previous, free):
            scores = scores + by_state.gather(2, situation) + by_word.gather(1, situation)
        return scores.float().masked_fill(~free, -1e9)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """Take `source` and `last` (pieces of each word), and `target`: positions in order."""
        mask, order = batch["source"] != PAD, batch["target"]
        words = self.read(batch["source"], batch["last"])
        previous = functional.pad(order[:, :-1], (1, 0), value=-1)
        placed = self.placed(words, previous)
        taken = previous[..., None] == torch.arange(order.size(1), device=order.device)
        free = mask[:, None] & (taken.cumsum(1) == 0)
        scores = self.scores(self.word_keys(words), self.history(placed), placed, previous, free)
        losses = functional.cross_entropy(scores.flatten(0, 1), order.flatten(), reduction="none")
        return {"loss": (losses.view_as(mask) * mask).sum(1)}
