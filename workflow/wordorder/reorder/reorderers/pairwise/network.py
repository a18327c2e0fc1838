"""A model that says, of each two words, how likely the first is to end up before the second.

Shapes: B sentences, W words, D the width.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from wordorder.config.models import Architecture
from wordorder.nn.batches import Batch
from wordorder.nn.encoder import Encoder
from wordorder.nn.layers import Embedding, Projection, WordDropout, linear, offsets
from wordorder.text.vocabulary import PAD

REACH = 24
"""Words that are farther apart than this share one vector for their distance."""
HIDDEN = 48
"""Each pair of words has this many units, so it sets the memory that a long sentence takes."""


class Network(nn.Module):
    def __init__(self, config: Architecture, vocabulary: int, states: int = 0) -> None:
        super().__init__()
        self.word_dropout = WordDropout(config.word_dropout)
        self.first = Embedding(vocabulary, config.width)
        self.last = Embedding(vocabulary, config.width)
        self.encoder = Encoder(config)
        self.sides = linear(config.width, 4 * HIDDEN)
        self.distance = nn.Parameter(torch.zeros(REACH + 1, HIDDEN))
        self.weigh = nn.Linear(HIDDEN, 1)
        self.projection = Projection(states, config.width) if states else None

    def log_odds(self, first: Tensor, last: Tensor, states: Tensor | None = None) -> Tensor:
        """Given words' first and last pieces [B, W], say if w goes before u: [B, W (w), W (u)]."""
        mask = first != PAD
        embedded = self.first(self.word_dropout(first)) + self.last(self.word_dropout(last))
        embedded = embedded * 0.5**0.5
        if self.projection and states is not None:
            embedded = embedded + self.projection(states.float())
        words = self.encoder(embedded, mask)
        left, right, queries, keys = self.sides(words).chunk(4, -1)
        distances = functional.embedding(offsets(mask).clamp(0, REACH), self.distance)
        hidden = functional.relu(left[:, :, None] + right[:, None] + distances)
        kept = (self.weigh(hidden)[..., 0] + queries @ keys.mT * HIDDEN**-0.5).float().triu(1)
        return kept - kept.mT

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """Take `source` and `last` (pieces of each word), and `target`: ranks from 1.

        Only pairs with two different ranks count. Their mean loss counts once for each word, so
        that long sentences, with their many distant and easy pairs, do not outweigh the rest.
        """
        ranks = batch["target"]
        scores = self.log_odds(batch["source"], batch["last"], batch.get("states"))
        before = (ranks[:, :, None] != PAD) & (ranks[:, :, None] < ranks[:, None])
        losses = (functional.softplus(-scores) * before).sum((1, 2))
        words = (batch["source"] != PAD).sum(1)
        return {"loss": losses / before.sum((1, 2)).clamp(min=1) * words}
