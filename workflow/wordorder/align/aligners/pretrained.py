"""Link the words whose states in a multilingual encoder are alike (Dou and Neubig, 2021)."""

import logging
from collections.abc import Iterable, Iterator, Sequence

import torch
from torch import Tensor

from wordorder.align.links import Link, Pair
from wordorder.config.sections import Alignment
from wordorder.errors import UserError
from wordorder.nn.batches import in_batches, pad
from wordorder.nn.device import device_of, has_bf16, own_device, within_memory
from wordorder.nn.pretrained import Pieces, Pretrained
from wordorder.text.subwords import Framed, flatten
from wordorder.util.parallel import available_cores, chunked

logger = logging.getLogger(__name__)

LEARNS = False
THRESHOLD = 0.001
_PAIRS_AT_ONCE = 1000
_PIECES_IN_A_BATCH = {"cpu": 1024, "cuda": 16_384}


class Encoder(Pretrained):
    """Gives the state of each piece of a sentence, at one layer."""

    def __init__(self, name: str, layer: int | None) -> None:
        super().__init__(name)
        self._layer = layer or round(2 * self.depth / 3)
        if self._layer > self.depth:
            raise UserError(f"'{name}' has {self.depth} layers, and so no {layer}. Name a lower.")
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


def _owners(sentence: Framed) -> list[int]:
    return [word for word, ids in enumerate(sentence.words) for _ in ids]


def linked_pieces(source: Tensor, target: Tensor) -> list[list[int]]:
    """Given states [S, D] and [T, D], list the pairs of pieces that choose each other."""
    similarity = source @ target.T
    chosen = (similarity.softmax(0) > THRESHOLD) & (similarity.softmax(1) > THRESHOLD)
    return chosen.nonzero().tolist()


def align(pairs: Iterable[Pair], settings: Alignment, workers: int) -> Iterator[list[Link]]:
    languages = getattr(pairs, "languages", None) or [None, None]
    sides = [Pieces(settings.checkpoint, language) for language in languages]
    if sides[0].needs_language and not languages[0]:
        logger.warning(f"'{settings.checkpoint}' marks each sentence's language. Give --languages.")
    threads, done = torch.get_num_threads(), 0
    torch.set_num_threads(min(workers, available_cores()))
    try:
        with own_device() as device:
            encode = Encoder(settings.checkpoint, settings.layer).to(device)
            if settings.bf16 and has_bf16(device):
                encode.to(torch.bfloat16)
            for some in chunked(pairs, _PAIRS_AT_ONCE):
                keys = [(side, tuple(words)) for pair in some for side, words in enumerate(pair)]
                framed = {key: sides[key[0]](key[1]) for key in dict.fromkeys(keys)}
                states = dict(
                    zip(framed, encode(list(framed.values()), sides[0].limit), strict=True)
                )
                for source, target in chunked(keys, 2):
                    left, right = _owners(framed[source]), _owners(framed[target])
                    pieces = linked_pieces(states[source].float(), states[target].float())
                    yield sorted({(left[i], right[j]) for i, j in pieces})
                done += len(some)
                logger.info(f"Aligned {done:,} pairs on {device}")
    finally:
        torch.set_num_threads(threads)
