"""Turn what a pairwise order model says of a sentence into costs for the decoder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wordorder.util.arrays import Array


@dataclass(frozen=True)
class Guide:
    log_odds: Callable[[Sequence[Sequence[str]]], Sequence[Array]]
    """Gives each sentence's [w, u]: that word w's translation comes before word u's."""
    cost: str
    """As `smt.order_cost`."""

    def costs(self, sentences: Sequence[Sequence[str]]) -> list[Array]:
        """Price putting w before u. The likelier of a pair's two orders is free."""
        against = (np.maximum(-matrix, 0) for matrix in self.log_odds(sentences))
        # For a probability p with log-odds x, 1 - 2p is tanh(-x / 2).
        return [x if self.cost == "log-odds" else np.tanh(x / 2) for x in against]


def costs_of(sentences: Sequence[Sequence[str]], guide: Guide | None) -> Sequence[Array | None]:
    return guide.costs(sentences) if guide else [None] * len(sentences)
