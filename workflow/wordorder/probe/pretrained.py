"""Hugging Face checkpoints as frozen encoders."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from torch import Tensor
from torch.nn import functional

from wordorder.errors import UserError
from wordorder.nn.folder import TEXT, Description
from wordorder.nn.pretrained import Pieces, Pretrained
from wordorder.nn.weights import load_weights
from wordorder.probe.detector import CHECKPOINT, RANDOM_ENCODER, Reader
from wordorder.probe.examples import Tokenizer, write_wrd_examples
from wordorder.probe.training import seeded
from wordorder.text.subwords import PAD, Framed
from wordorder.util.files import PathLike


def _shifted(ids: Sequence[int]) -> list[int]:
    """Add 1 to a checkpoint's ids: 0 is our padding, but may be one of its pieces."""
    return [number + 1 for number in ids]


def pretrained_tokenizer(text: PathLike) -> Tokenizer:
    pieces = Pieces(text)

    def frame(tokens: Sequence[str]) -> Framed:
        before, words, after = pieces(tokens)
        runs = [list(before)]
        for ids in words:
            # A word is probed at its first piece, so give any leading space to the previous word.
            spaces = len([*takewhile(pieces.is_space, ids[:-1])]) if pieces.reads_letters else 0
            runs[-1] += ids[:spaces]
            # A word that the tokenizer drops still needs a state.
            runs.append(list(ids[spaces:]) or [pieces.unknown])
        return Framed(_shifted(runs[0]), list(map(_shifted, runs[1:])), _shifted(after))

    return Tokenizer(frame, pieces.unknown + 1, pieces.limit)


def write_checkpoint_examples(x: Path, y: Path, checkpoint: Path, folder: Path) -> None:
    write_wrd_examples(x, y, pretrained_tokenizer(checkpoint / TEXT), folder)


class PretrainedReader(Pretrained, Reader):
    capturable = False

    def forward(self, source: Tensor) -> list[Tensor]:
        states = self.states(source - 1, source != PAD)
        return [functional.layer_norm(x, x.shape[-1:]) for x in states]


def stored_reader(folder: PathLike, description: Description) -> PretrainedReader:
    """Open the folder's checkpoint, or its random baseline."""
    if Path(folder, CHECKPOINT).is_dir():
        return PretrainedReader(Path(folder, CHECKPOINT))
    with seeded(description["training"]["seed"]):
        reader = PretrainedReader(Path(folder, TEXT), weights=False)
    if Path(folder, RANDOM_ENCODER).is_dir():
        load_weights(reader, Path(folder, RANDOM_ENCODER))
    elif "encoder_fingerprint" in description:
        # Such a folder holds only the seed, and a sum that shows whether it gave the same weights.
        drawn = sum(float(p.detach().flatten()[:16].double().sum()) for p in reader.parameters())
        if abs(description["encoder_fingerprint"] - drawn) > 1e-3:
            raise UserError(
                f"This torch draws other random weights than {folder} was trained on. Install "
                f"{description['drawn_with']}, and run its study again to store them."
            )
    return reader
