"""What the pairwise model trains on: each word's first and last piece, and its rank."""

from collections.abc import Sequence

from wordorder.nn.dataset import Example
from wordorder.reorder.reorderers.pointer.example import word_ends
from wordorder.text.subwords import PAD, Encoded


def ranked_example(words: Encoded, ranks: Sequence[int | None]) -> Example:
    """Ranks count from 0, and may tie. A word with None has no known place."""
    return {**word_ends(words), "target": [PAD if rank is None else rank + 1 for rank in ranks]}


def example(words: Encoded, order: Sequence[int]) -> Example:
    return ranked_example(words, sorted(range(len(order)), key=order.__getitem__))
