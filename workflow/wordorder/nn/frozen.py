"""The states of a frozen encoder, computed quickly and in little memory."""

import itertools
import platform
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor, nn

from wordorder.errors import UserError
from wordorder.nn.device import has_bf16, own_device
from wordorder.nn.folder import pinned_name
from wordorder.nn.int8 import quantise
from wordorder.nn.pretrained import Pieces, Pretrained, weights_file
from wordorder.text.subwords import Framed, flatten
from wordorder.util.files import PathLike, read_json, read_tokens, replacing
from wordorder.util.parallel import chunked

Words = tuple[str, ...]

_BATCH_PIECES = {"cpu": 512, "cuda": 16_384}


class Sentence(NamedTuple):
    words: Words
    states: Tensor
    """[layers, pieces, width]"""
    owners: Tensor
    """[pieces]: the word that each piece belongs to."""

    def word_sums(self) -> Tensor:
        """Add up each word's pieces: [layers, words, width]."""
        sums = self.states.new_zeros(len(self.states), len(self.words), self.states.size(2))
        return sums.index_add_(1, self.owners, self.states)

    def word_states(self) -> Tensor:
        return nn.functional.normalize(self.word_sums(), dim=2)


class _TableOnDisk(nn.Module):
    """Looks embeddings up in the checkpoint's file. LaBSE has 1.5 GB, and a text needs few."""

    def __init__(self, file: str, key: str, like: Tensor) -> None:
        super().__init__()
        self._file, self._key, self._like = file, key, like.new_empty(0)

    def forward(self, ids: Tensor) -> Tensor:
        # The file is mapped anew each time, so that the pages that were read do not add up.
        with safe_open(self._file, "pt") as file:
            return file.get_tensor(self._key)[ids.cpu()].to(self._like)


def fastest_precision(device: torch.device, int8: bool) -> str:
    """`int8` says that the checkpoint is known to keep its accuracy in it."""
    if has_bf16(device):
        return "bf16"
    return "int8" if int8 and device.type == "cpu" and platform.machine() == "x86_64" else "fp32"


class Encoder:
    """Gives the states of a sentence's pieces at the layers that it has been prepared for."""

    def __init__(self, name: str, check_script: bool = True) -> None:
        self._checks = check_script
        self.name, self.network, self.pieces = name, Pretrained(name), Pieces(name)

    def prepare(self, layers: Sequence[int], precision: str, device: torch.device) -> None:
        """Drop what these layers do not need, and move the rest to its device and precision."""
        model, self.layers, self.device = self.network.model, layers, device
        if layers[-1] > (depth := self.network.depth):
            raise UserError(f"'{self.name}' has {depth} layers, so no layer {layers[-1]}.")
        if precision == "int8" and device.type != "cpu":
            raise UserError("int8 runs only on a CPU. Choose another precision, or that device.")
        like = torch.empty(0, device=device, dtype=torch.bfloat16 if precision == "bf16" else None)
        if model.config.model_type in ("bert", "xlm-roberta"):
            del model.encoder.layer[layers[-1] :]
            model.pooler = None
            if file := weights_file(self.name):
                keys = safe_open(file, "pt").keys()
                key = next(key for key in keys if key.endswith("word_embeddings.weight"))
                model.embeddings.word_embeddings = _TableOnDisk(file, key, like)
        if precision == "int8":
            quantise(model)
        for weights in model.parameters():  # Copying releases the memory-mapped file.
            weights.data = weights.data.to(like, copy=True)
        model.to(device)

    def _check_script(self, framed: Mapping[Words, Framed], unknown: int) -> None:
        cut = (pair for words, own in framed.items() for pair in zip(words, own.words, strict=True))
        lettered = [(word, ids) for word, ids in cut if any(map(str.isalpha, word))]
        unread = [word for word, ids in lettered if set(ids) == {unknown}]
        if len(unread) > len(lettered) / 2:
            raise UserError(
                f"The checkpoint '{self.name}' cannot read this text: it has no pieces for most "
                f"words, such as '{unread[0]}'. Choose one that knows the script, or eflomal."
            )

    @torch.no_grad()
    def __call__(self, sentences: Iterable[Words], language: str | None) -> dict[Words, Sentence]:
        """Encode each distinct sentence. One beyond the checkpoint's limit is read in windows."""
        pieces = self.pieces.for_language(language)
        framed = {words: pieces(words) for words in dict.fromkeys(sentences)}
        if self._checks:
            self._check_script(framed, pieces.unknown)
        start, end = len(pieces.before), len(pieces.after)
        windows = {
            # A tokenizer may drop every word of a sentence, which then has one empty window.
            words: [
                (*before, *part, *after)
                for part in list(chunked(flatten(ids), pieces.limit - start - end)) or [[]]
            ]
            for words, (before, ids, after) in framed.items()
        }
        states: dict[tuple[int, ...], Tensor] = {}
        distinct = {window for own in windows.values() for window in own}
        # Only windows of one length share a batch, since padding would change their rounding.
        for length, equal in itertools.groupby(sorted(distinct, key=len), len):
            for batch in chunked(equal, 1 + _BATCH_PIECES[self.device.type] // (length + 1)):
                ids = torch.tensor([window or (0,) for window in batch], device=self.device)
                every = self.network.states(ids, torch.ones_like(ids, dtype=torch.bool))
                kept = torch.stack([every[n][:, start : length - end] for n in self.layers], 1)
                states.update(zip(batch, kept.float(), strict=True))
        found = {}
        for words, own in windows.items():
            counts = torch.tensor(list(map(len, framed[words].words)), device=self.device)
            joined = torch.cat([states[each] for each in own], 1) if own[1:] else states[own[0]]
            found[words] = Sentence(words, joined, torch.repeat_interleave(counts))
        return found


class WordEncoder(Encoder):
    """Gives each word the normalised mean of its pieces' states, at two thirds of the depth."""

    def __init__(self, name: str, language: str, device: torch.device) -> None:
        super().__init__(name, check_script=False)
        self.prepare([round(2 * self.network.depth / 3)], "fp32", device)
        self._language, self.width = language, self.network.width

    def words(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        """Return each sentence's [words, width], in the half precision in which they are stored."""
        found = self(map(tuple, sentences), self._language)
        sums = (found[tuple(words)].word_sums()[0] for words in sentences)
        return [nn.functional.layer_norm(x, [self.width]).half().cpu() for x in sums]


def write_states(checkpoint: PathLike, language: str, texts: PathLike, states: PathLike) -> None:
    """Write a text's states [words, width] once, for every training on it."""
    with own_device() as device, replacing(states) as temporary, temporary.open("wb") as file:
        encoder = WordEncoder(pinned_name(read_json(checkpoint)), language, device)
        shape = sum(map(len, read_tokens(texts))), encoder.width
        header = {"descr": "<f2", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        for sentences in chunked(read_tokens(texts), 1000):
            file.write(torch.cat(encoder.words(sentences)).numpy().data)
