"""Batched beam search over any model that can score its next symbol.

Shapes: B sentences still being searched, K hypotheses of each, V symbols.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from wordorder.nn.batches import in_batches, pad
from wordorder.nn.device import device_of, inference, search_budget
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.text.subwords import END, PAD, START, UNKNOWN

Rows = Sequence[Sequence[int]]


@dataclass
class State:
    """What a model and a constraint carry between steps. The search reorders its rows."""

    sentences: dict[str, Tensor] = field(default_factory=dict)
    """Tensors [B, ...] that a sentence's hypotheses share."""
    hypotheses: dict[str, Tensor] = field(default_factory=dict)
    """Tensors [B, K, ...]; K is 1 at the first step."""

    def follow(self, rows: Tensor, parents: Tensor, dropped: bool) -> None:
        """Keep these sentences [B], and of each these hypotheses [B, K]."""
        if dropped:
            self.sentences = {name: x.index_select(0, rows) for name, x in self.sentences.items()}
        for name, x in self.hypotheses.items():
            flat = (rows[:, None] * x.size(1) + parents).flatten()
            chosen = x.flatten(0, 1).index_select(0, flat)
            self.hypotheses[name] = chosen.unflatten(0, parents.shape)


Step = Callable[[Tensor, State], Tensor]
"""Takes the newest symbols [B, K], updates the state, and gives the next ones' logits [B, K, V]."""

Constraint = Callable[[Tensor, State], Tensor]
"""Like a step, but gives what to add to each log-probability [B, K, V]: -inf forbids a symbol."""


def beam_search(
    step: Step,
    state: State,
    limits: Tensor,
    beam: int,
    length_penalty: float = 0.0,
    constraint: Constraint | None = None,
) -> list[list[int]]:
    """Return the best sequence of each sentence, without its END and no longer than its limit [B].

    Hypotheses are ranked by log-probability over ((5 + length) / 6) ** `length_penalty`. Finished
    ones stay in the beam, and a sentence is done once its best hypothesis is finished.
    """
    results: list[list[int]] = [[] for _ in limits]
    sentences = torch.arange(len(limits), device=limits.device)
    paths = limits.new_full((len(limits), 1, 1), START)
    scores = torch.zeros(len(limits), 1, device=limits.device)
    lengths = torch.zeros_like(scores)

    while len(sentences):
        newest = paths[..., -1]
        log_probs = step(newest, state).float().log_softmax(-1)
        if constraint is not None:
            # No renormalising: it would give forced tokens, such as the last words, probability 1.
            log_probs = log_probs + constraint(newest, state)
        # No hypothesis can contribute more than K candidates, so the rest are never ranked.
        log_probs, symbols = log_probs.topk(min(beam, log_probs.size(-1)))

        finished = newest == END
        closed = (finished | (limits[sentences, None] < paths.size(-1)))[..., None]
        only_once = torch.full_like(log_probs[0, 0], -torch.inf)
        only_once[0] = 0.0
        log_probs = torch.where(closed, only_once, log_probs)
        symbols = symbols.masked_fill(closed, END)

        totals, lengths = scores[..., None] + log_probs, lengths + ~finished
        normalised = (totals / ((5 + lengths[..., None]) / 6) ** length_penalty).flatten(1)
        chosen = normalised.topk(min(beam, normalised.size(1))).indices
        parents = chosen // log_probs.size(-1)
        rows = torch.arange(len(chosen), device=chosen.device)
        scores, lengths = totals.flatten(1).gather(1, chosen), lengths.gather(1, parents)
        added = symbols.flatten(1).gather(1, chosen)
        paths = torch.cat([paths[rows[:, None], parents], added[..., None]], dim=-1)

        done = added[:, 0] == END
        if dropped := bool(done.any()):
            best = zip(sentences[done].tolist(), paths[done, 0, 1:].tolist(), strict=True)
            for sentence, path in best:
                results[sentence] = path[: path.index(END)]
            rows, sentences, paths, scores, lengths, parents = (
                x[~done] for x in (rows, sentences, paths, scores, lengths, parents)
            )
        state.follow(rows, parents, dropped)
    return results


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
