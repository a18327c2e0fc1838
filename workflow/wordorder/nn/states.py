"""A frozen checkpoint's states at one layer, for pieces and for words."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from wordorder.nn.batches import in_batches, pad
from wordorder.nn.device import device_of, own_device, within_memory
from wordorder.nn.folder import pinned_name
from wordorder.nn.pretrained import Pieces, Pretrained
from wordorder.text.subwords import Framed, flatten
from wordorder.util.files import PathLike, read_json, read_tokens, replacing
from wordorder.util.parallel import chunked

_PIECES_IN_A_BATCH = {"cpu": 1024, "cuda": 16_384}
_SENTENCES_AT_ONCE = 1000


class PieceEncoder(Pretrained):
    """Gives the state of each piece of a sentence, at two thirds of the depth."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._layer = round(2 * self.depth / 3)
        if layers := getattr(getattr(self.model, "encoder", None), "layer", None):
            # Of BERT and its kin, the higher layers need not run.
            del layers[self._layer :]

    def _read(self, windows: list[list[int]]) -> list[Tensor]:
        ids, mask = (
            pad(rows, device_of(self)) for rows in (windows, [[1] * len(w) for w in windows])
        )
        return list(self.states(ids, mask.bool())[self._layer])

    @torch.no_grad()
    def forward(self, sentences: Sequence[Framed], limit: int) -> list[Tensor]:
        """Return each one's [pieces, width]. One that is too long is read in several windows."""
        windows, parts = [], []
        for before, words, after in sentences:
            # A tokenizer may drop every word of a sentence, which then has one empty window.
            own = list(chunked(flatten(words), limit - len(before) - len(after))) or [[]]
            windows += [[*before, *part, *after] or [0] for part in own]
            parts.append([slice(len(before), len(before) + len(part)) for part in own])
        pieces = within_memory(_PIECES_IN_A_BATCH[device_of(self).type], self.depth + 1, self.width)
        states = iter(in_batches(self._read, windows, len, pieces))
        return [torch.cat([next(states)[part] for part in own]) for own in parts]


class WordEncoder:
    """Gives each word the mean of its pieces' states, normalised, in the precision of a store."""

    def __init__(self, name: str, language: str, device: torch.device) -> None:
        self._pieces, self._encoder = Pieces(name, language), PieceEncoder(name).to(device)
        self.width = self._encoder.width

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        framed, found = list(map(self._pieces, sentences)), []
        for sentence, states in zip(framed, self._encoder(framed, self._pieces.limit), strict=True):
            counts = torch.tensor(list(map(len, sentence.words)), device=states.device)
            sums = states.new_zeros(len(counts), self.width)
            sums.index_add_(0, torch.repeat_interleave(counts), states)
            # The norm makes a sum the same as a mean, and leaves a word with no pieces at 0.
            found.append(functional.layer_norm(sums.float(), [self.width]).half().cpu())
        return found


def write_states(
    checkpoint: PathLike, language: str, texts: Sequence[PathLike], states: Sequence[Path]
) -> None:
    """Write each text's states [words, width] once, for every training on it."""
    with own_device() as device:
        encode = WordEncoder(pinned_name(read_json(checkpoint)), language, device)
        for text, path in zip(texts, states, strict=True):
            shape = sum(map(len, read_tokens(text))), encode.width
            with replacing(path) as temporary, temporary.open("wb") as file:
                header = {"descr": "<f2", "fortran_order": False, "shape": shape}
                np.lib.format.write_array_header_1_0(file, header)
                for sentences in chunked(read_tokens(text), _SENTENCES_AT_ONCE):
                    file.write(torch.cat(encode(sentences)).numpy().data)
