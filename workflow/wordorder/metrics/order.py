"""How near an order of words is to the one that their links give, from 0 to 100.

Unlinked words are left out, and any order within a tie is accepted.
"""

from collections.abc import Sequence

import numpy as np

from wordorder.metrics.summary import Array, Metric


def order_counts(order: Sequence[int], ranks: Sequence[int | None]) -> dict[str, list[int]]:
    """Give one sentence's statistics for each metric: its faults, and how many it could have.

    `tau` counts the pairs of words that are the wrong way round. `frs`, the fuzzy reordering score
    (Talbot et al., 2011), counts the breaks between chunks that are each in the right order.

    Args:
        order: The words' positions, in their new order.
        ranks: Each word's right place, counted from 0 with no gap; None if it has no link.
    """
    placed = np.array([ranks[i] for i in order if ranks[i] is not None], int)
    wrong, steps = np.triu(placed[:, None] > placed), np.diff(placed)
    return {
        "tau": [int(wrong.sum()), len(placed) * len(steps) // 2],
        "frs": [int(np.isin(steps, (0, 1), invert=True).sum()), len(steps)],
    }


def _percent_right(sums: Array) -> Array:
    return 100 * (1 - sums[..., 0] / np.maximum(sums[..., 1], 1))


ORDER_METRICS = dict.fromkeys(["tau", "frs"], Metric(_percent_right))
