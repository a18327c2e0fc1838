"""A reorderer that predicts the permutation itself, so it cannot drop or invent a word.

Shapes: B sentences, W words, D the width, and T the decoding steps of one sentence in
training, or its hypotheses in the search.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from wordorder.config.models import Architecture
from wordorder.nn.batches import Batch
from wordorder.nn.beam import State
from wordorder.nn.device import device_of
from wordorder.nn.layers import Gru, Projection, linear
from wordorder.reorder.fusion import Scorer, place_words
from wordorder.reorder.inputs import WordReader, word_inputs
from wordorder.text.subwords import PAD, Encoded

REACH = 12
"""Longer jumps and higher ranks than this share one bias."""
SPAN = 2 * REACH + 1
BIASES = 2 * SPAN + REACH + 1 + 4
BEAM = 8


def position_features(previous: Tensor, free: Tensor) -> list[Tensor]:
    """Give four relative-position features of each word [B, T, W], as indices of biases.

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


class Network(WordReader):
    def __init__(self, config: Architecture, vocabulary: int, states: int = 0) -> None:
        super().__init__(config, vocabulary)
        self.start = nn.Parameter(torch.zeros(config.width))
        self.history = Gru(config.width)
        self.dropout = nn.Dropout(config.dropout)
        self.context = linear(2 * config.width, 2 * config.width)
        self.query = linear(2 * config.width, config.width)
        self.key = linear(config.width, config.width)
        self.state_biases = nn.Linear(2 * config.width, BIASES)
        self.word_biases = nn.Linear(config.width, BIASES)
        self.projection = Projection(states, config.width) if states else None

    def placed(self, words: Tensor, previous: Tensor) -> Tensor:
        """Return the vectors of the words placed last [B, T], where -1 stands for none yet."""
        index = previous.clamp(0)[..., None].expand(-1, -1, words.size(-1))
        return torch.where(previous[..., None] < 0, self.start, words.gather(1, index))

    def word_keys(self, words: Tensor) -> Tensor:
        """Return each word's key and biases [B, D + BIASES, W], which no decoding step changes."""
        return torch.cat([self.key(words) * words.size(-1) ** -0.5, self.word_biases(words)], -1).mT

    def scores(
        self, word_keys: Tensor, states: Tensor, placed: Tensor, previous: Tensor, free: Tensor
    ) -> Tensor:
        """Score the words [B, T, W] that are still `free`, to come after `previous` [B, T]."""
        context = self.dropout(functional.relu(self.context(torch.cat([states, placed], dim=-1))))
        # Each feature has two biases: one from the decoder's state, and one from the candidate.
        by_state, by_word = self.state_biases(context), word_keys[:, -BIASES:]
        scores = self.query(context) @ word_keys[:, :-BIASES]
        for feature in position_features(previous, free):
            scores = scores + by_state.gather(2, feature) + by_word.gather(1, feature)
        return scores.float().masked_fill(~free, -1e9)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """Take `source` and `last` (pieces of each word), and `target`: positions in order."""
        mask, order = batch["source"] != PAD, batch["target"]
        words = self.read(batch["source"], batch["last"], batch.get("states"))
        previous = functional.pad(order[:, :-1], (1, 0), value=-1)
        placed = self.placed(words, previous)
        taken = previous[..., None] == torch.arange(order.size(1), device=order.device)
        free = mask[:, None] & (taken.cumsum(1) == 0)
        scores = self.scores(self.word_keys(words), self.history(placed), placed, previous, free)
        losses = functional.cross_entropy(scores.flatten(0, 1), order.flatten(), reduction="none")
        return {"loss": (losses.view_as(mask) * mask).sum(1)}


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
