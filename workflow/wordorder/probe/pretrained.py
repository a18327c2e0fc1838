"""Hugging Face checkpoints as frozen encoders."""

from collections.abc import Sequence

from torch import Tensor
from torch.nn import functional

from wordorder.nn.pretrained import Pieces, Pretrained
from wordorder.probe.detector import Reader
from wordorder.probe.examples import Tokenizer
from wordorder.text.subwords import Framed
from wordorder.text.vocabulary import PAD
from wordorder.util.files import PathLike


def _raised(ids: Sequence[int]) -> list[int]:
    """Raise a checkpoint's ids by one, since 0 is padding to us but may be a piece to it."""
    return [number + 1 for number in ids]


def pretrained_tokenizer(text: PathLike) -> Tokenizer:
    pieces = Pieces(text)

    def frame(tokens: Sequence[str]) -> Framed:
        before, words, after = pieces(tokens)
        # A word that the tokenizer drops still needs a state.
        kept = [_raised(ids or [pieces.unknown]) for ids in words]
        return Framed(_raised(before), kept, _raised(after))

    return Tokenizer(frame, pieces.unknown + 1, pieces.limit)


class PretrainedReader(Pretrained, Reader):
    capturable = False

    def forward(self, source: Tensor) -> list[Tensor]:
        states = self.states(source - 1, source != PAD)
        return [functional.layer_norm(x, x.shape[-1:]) for x in states]
