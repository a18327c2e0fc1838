"""Order words by what the pairwise model says of each two."""

from collections.abc import Sequence

from torch import Tensor

from wordorder.nn.device import device_of
from wordorder.reorder.inputs import word_inputs
from wordorder.reorder.reorderers.pairwise.bracketing import best_bracketing
from wordorder.reorder.reorderers.pairwise.network import Network
from wordorder.text.subwords import Encoded

_PAIRS_AT_ONCE = 200_000


def precedence(model: Network, sentences: Sequence[Encoded]) -> list[Tensor]:
    """Return for each sentence the log-odds [w, u] that word w goes before word u."""
    inputs = word_inputs(sentences, device_of(model))
    rows = max(1, _PAIRS_AT_ONCE // inputs[0].size(1) ** 2)
    parts = map(model.log_odds, *(each.split(rows) for each in inputs))
    matrices = (matrix for part in parts for matrix in part.cpu())
    return [m[: len(words), : len(words)] for m, words in zip(matrices, sentences, strict=True)]


def search(model: Network, sentences: Sequence[Encoded], beam: int) -> list[list[int]]:
    """The search is exact, and needs no beam."""
    gains = (1 - 2 * matrix.double().sigmoid() for matrix in precedence(model, sentences))
    return [best_bracketing(each.numpy()) for each in gains]


def sort(model: Network, sentences: Sequence[Encoded], beam: int) -> list[list[int]]:
    """The search of earlier releases' folders: by the expected number of words before each."""
    places = (matrix.sigmoid().sum(0) for matrix in precedence(model, sentences))
    return [expected.argsort(stable=True).tolist() for expected in places]
