"""What the pointer trains on: each word's first and last piece, and the words' order."""

from collections.abc import Sequence

from wordorder.nn.dataset import Example
from wordorder.text.subwords import Encoded


def word_ends(words: Encoded) -> Example:
    return {"source": [ids[0] for ids in words], "last": [ids[-1] for ids in words]}


def example(words: Encoded, order: Sequence[int]) -> Example:
    return {**word_ends(words), "target": order}
