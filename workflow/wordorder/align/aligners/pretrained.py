"""Link the words whose states in a multilingual encoder are alike (Dou and Neubig, 2021)."""

import logging
from collections.abc import Iterable, Iterator

import torch
from torch import Tensor

from wordorder.align.links import Link, Pair
from wordorder.config.sections import Alignment
from wordorder.nn.device import has_bf16, own_device
from wordorder.nn.pretrained import Pieces
from wordorder.nn.states import PieceEncoder
from wordorder.text.subwords import Framed
from wordorder.util.parallel import available_cores, chunked

logger = logging.getLogger(__name__)

LEARNS = False
THRESHOLD = 0.001
_PAIRS_AT_ONCE = 1000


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
        with own_device(settings.device) as device:
            encode = PieceEncoder(settings.checkpoint, settings.layer).to(device)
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
