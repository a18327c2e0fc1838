"""Order words by the place that the pairwise model expects for each."""

from collections.abc import Sequence

from torch import Tensor

from wordorder.nn.batches import pad
from wordorder.nn.device import device_of
from wordorder.reorder.reorderers.pairwise.network import Network
from wordorder.reorder.reorderers.pointer.example import word_ends
from wordorder.text.subwords import Encoded

_PAIRS_AT_ONCE = 200_000


def precedence(model: Network, sentences: Sequence[Encoded]) -> list[Tensor]:
    """Return for each sentence the log-odds [w, u] that word w goes before word u."""
    device, ends = device_of(model), list(map(word_ends, sentences))
    first, last = (pad([e[field] for e in ends], device) for field in ("source", "last"))
    rows = max(1, _PAIRS_AT_ONCE // first.size(1) ** 2)
    parts = map(model.log_odds, first.split(rows), last.split(rows))
    matrices = (matrix for part in parts for matrix in part.cpu())
    return [m[: len(words), : len(words)] for m, words in zip(matrices, sentences, strict=True)]


def search(model: Network, sentences: Sequence[Encoded], beam: int) -> list[list[int]]:
    """A word's expected place is the expected number of words before it. That needs no beam."""
    places = (matrix.sigmoid().sum(0) for matrix in precedence(model, sentences))
    return [expected.argsort(stable=True).tolist() for expected in places]
