"""Anirudh and Murthy's reorderer: sequence to sequence, with one embedding for both sides.

Shapes: B sentences, K hypotheses of each, W words, P pieces of a word, V the vocabulary.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor

from wordorder.config.models import Architecture
from wordorder.nn.batches import pad
from wordorder.nn.beam import State, beam_search, begin, generate, step
from wordorder.nn.device import device_of
from wordorder.nn.layers import gather_states
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.text.subwords import END, PAD, START, Encoded, flatten

BEAM = 5

_POSITION_PENALTY = 0.25
"""Each piece costs this times its position in the input. Every permutation has the same total, so
no final ranking changes. Without it, the beam fills with hypotheses that postpone a hard word."""
_FAR = 1_000_000


class Network(Seq2Seq):
    def __init__(self, config: Architecture, vocabulary: int) -> None:
        super().__init__(config, [vocabulary])


def rewrite(model: Seq2Seq, sources: Sequence[Sequence[int]], beam: int) -> list[list[int]]:
    return generate(model, sources, beam, length_penalty=1.0)


def unused_words(vocabulary: int, symbols: Tensor, state: State) -> Tensor:
    """Follow each hypothesis through the input's words, and mask what may not come next [B, K, V].

    A hypothesis has its `unused` words, those of them that `match` the pieces of the word it is
    in the middle of, and its `depth` in that word.
    """
    beams = state.hypotheses

    def pieces_at(depth: Tensor) -> Tensor:
        pieces = state.sentences["pieces"]  # [B, P + 1, W]
        return gather_states(pieces, depth.clamp(max=pieces.size(1) - 1))

    match = beams["match"] & (pieces_at(beams["depth"]) == symbols[..., None])
    complete = match & (pieces_at(beams["depth"] + 1) == PAD)
    between_words = complete.any(-1) | (symbols == START)
    # Of several equal words, the first is the one that gets used.
    beams["unused"] = beams["unused"] & ~(complete & (complete.cumsum(-1) == 1))
    beams["match"] = torch.where(between_words[..., None], beams["unused"], match)
    beams["depth"] = torch.where(between_words, 0, beams["depth"] + 1)

    # Penalise each piece by its word's input position. An open word counts as its first match.
    places = state.sentences["places"][:, None].masked_fill(~beams["match"], _FAR)
    depth = beams["depth"][..., None]
    penalties = _POSITION_PENALTY * ((depth + 1) * places - depth * places.amin(-1, keepdim=True))
    gains = penalties.new_full((*symbols.shape, vocabulary), -torch.inf)
    offered = pieces_at(beams["depth"]).masked_fill(~beams["match"], PAD)
    gains.scatter_reduce_(2, offered, -penalties, "amax")
    gains[..., PAD] = -torch.inf
    gains[..., END] = torch.where(beams["unused"].any(-1), -torch.inf, 0.0)
    return gains


def _positions(path: Sequence[int], encoded: Encoded) -> list[int]:
    """Map a path of pieces back to word positions, by the same rule as `unused_words`."""
    unused: dict[tuple[int, ...], deque[int]] = defaultdict(deque)
    for position, ids in enumerate(encoded):
        unused[tuple(ids)].append(position)
    order: list[int] = []
    word: tuple[int, ...] = ()
    for symbol in path:
        word = (*word, symbol)
        if unused[word]:
            order.append(unused[word].popleft())
            word = ()
    return order


def search(model: Seq2Seq, sentences: Sequence[Encoded], beam: int) -> list[list[int]]:
    """Return the positions of each sentence's words in their new order."""
    device, width = device_of(model), max(map(len, sentences))
    words = [[*ids, PAD] for s in sentences for ids in [*s, *[[]] * (width - len(s))]]
    pieces = pad(words, device).unflatten(0, (len(sentences), width)).mT.contiguous()
    mask = pieces[:, :1] != PAD

    state = begin(model, [flatten(encoded) for encoded in sentences])
    lengths = (pieces != PAD).sum(1)
    state.sentences |= {"pieces": pieces, "places": lengths.cumsum(1) - lengths}
    state.hypotheses |= {"unused": mask, "match": mask, "depth": pieces.new_zeros(len(pieces), 1)}
    paths = beam_search(
        partial(step, model),
        state,
        limits=lengths.sum(1) + 1,
        beam=beam,
        constraint=partial(unused_words, model.target_embedding.num_embeddings),
    )
    return [_positions(path, encoded) for path, encoded in zip(paths, sentences, strict=True)]
