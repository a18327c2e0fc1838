"""What the transformer trains on: the pieces of the words, before and after."""

from collections.abc import Sequence

from wordorder.nn.dataset import Example
from wordorder.text.subwords import END, Encoded, flatten


def example(words: Encoded, order: Sequence[int]) -> Example:
    return {"source": [*flatten(words), END], "target": [*flatten(words[i] for i in order), END]}
