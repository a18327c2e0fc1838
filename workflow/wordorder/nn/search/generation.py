"""Decode with an encoder-decoder model."""

from collections.abc import Sequence

import torch
from torch import Tensor

from wordorder.nn.batches import in_batches, pad
from wordorder.nn.device import device_of, inference, search_budget
from wordorder.nn.search.beam import State, beam_search
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.text.vocabulary import END, PAD, START, UNKNOWN

Rows = Sequence[Sequence[int]]


def begin(model: Seq2Seq, sources: Rows, places: Rows = ()) -> State:
    """Encode sources, which come without their END. Their `places` include END's."""
    source = pad([[*ids, END] for ids in sources], device_of(model))
    memories, mask = model.encode(source, pad(places, source.device) if places else None)
    return State({"mask": mask} | {f"memory{i}": x.contiguous() for i, x in enumerate(memories)})


def step(model: Seq2Seq, symbols: Tensor, state: State) -> Tensor:
    """Score the next symbols, reusing the keys and values of those before."""
    memories = [x for name, x in state.sentences.items() if name.startswith("memory")]
    caches = [x for name, x in state.hypotheses.items() if name.startswith("cache")]
    embedded = model.target_embedding(symbols)
    states, caches = model.decoder.step(embedded, caches, memories, state.sentences["mask"])
    state.hypotheses.update({f"cache{i}": x for i, x in enumerate(caches)})
    return model.project(states)


def generate(
    model: Seq2Seq, sources: Rows, beam: int, length_penalty: float, places: Rows = ()
) -> list[list[int]]:
    """Return the best output for each source; an empty source gives an empty output."""
    device = device_of(model)

    def printable_step(symbols: Tensor, state: State) -> Tensor:
        logits = step(model, symbols, state)
        logits[..., [PAD, UNKNOWN, START]] = -torch.inf
        return logits

    def search(rows: list[int]) -> list[list[int]]:
        batch = [sources[row] for row in rows]
        state = begin(model, batch, [places[row] for row in rows if places])
        limits = torch.tensor([2 * len(ids) + 10 if ids else 0 for ids in batch], device=device)
        return beam_search(printable_step, state, limits, beam, length_penalty)

    with inference(model):
        rows, budget = range(len(sources)), search_budget(device, beam)
        return in_batches(search, rows, lambda row: len(sources[row]), budget)
