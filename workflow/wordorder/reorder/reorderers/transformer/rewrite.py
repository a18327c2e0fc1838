"""The transformer's free search, which may drop and invent words."""

from collections.abc import Sequence

from wordorder.nn.search.generation import generate
from wordorder.nn.seq2seq import Seq2Seq


def rewrite(model: Seq2Seq, sources: Sequence[Sequence[int]], beam: int) -> list[list[int]]:
    return generate(model, sources, beam, length_penalty=1.0)
