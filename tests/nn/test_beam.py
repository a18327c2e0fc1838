import itertools

import pytest
import torch

from toys import CPU, shape
from wordorder.nn.batches import pad
from wordorder.nn.beam import State, beam_search, begin, generate, step
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.text.subwords import END, RESERVED

SOURCES = [[5, 6, 7, 8, 9], [4], [9, 9, 5], [6, 4, 8, 7, 5, 5, 6]]


def make(seed, encoder="san"):
    torch.manual_seed(seed)
    return Seq2Seq(shape(encoder=encoder), [10]).eval()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("beam", [1, 4])
@torch.no_grad()
def test_cached_and_uncached_decoding_agree(seed, beam):
    model = make(seed)

    def uncached(symbols, state):
        paths = symbols[..., None]
        if "paths" in state.hypotheses:
            paths = torch.cat([state.hypotheses["paths"], paths], dim=-1)
        state.hypotheses["paths"] = paths
        source = state.sentences["source"].repeat_interleave(paths.size(1), dim=0)
        target = torch.nn.functional.pad(paths.flatten(0, 1)[:, 1:], (0, 1))
        return model.project(model.states(source, target)[:, -1]).unflatten(0, symbols.shape)

    def both(symbols, state):
        cached = step(model, symbols, state)
        torch.testing.assert_close(cached, uncached(symbols, state), atol=1e-4, rtol=1e-4)
        return cached

    limits = torch.tensor([9, 3, 6, 12])
    source = {"source": pad([[*ids, END] for ids in SOURCES], CPU)}
    state = begin(model, SOURCES)
    state.sentences |= source
    found = beam_search(both, state, limits, beam, 0.6)
    assert found == beam_search(uncached, State(source), limits, beam, 0.6)
    assert any(found)


@pytest.mark.parametrize("encoder", ["rnn", "san", "disan"])
def test_a_sentence_decodes_alike_alone_and_in_a_batch(encoder):
    model = make(1, encoder)
    alone = [generate(model, [source], 3, 0.6)[0] for source in SOURCES]
    assert generate(model, SOURCES, 3, 0.6) == alone
    assert all(symbol >= RESERVED for output in alone for symbol in output)


def test_an_empty_source_gives_an_empty_output():
    assert generate(make(0), [[], [5, 6]], 3, 0.6)[0] == []


@pytest.mark.parametrize("seed", range(10))
def test_a_wide_beam_finds_the_likeliest_sequence(seed):
    torch.manual_seed(seed)
    table = 2 * torch.randn(7, 7)
    table[:, :END] = -torch.inf
    table[:, END] -= 3
    table = table.log_softmax(-1)

    def probability(path):
        # The limit ends a path of four for free.
        symbols = [2, *path, *[END][len(path) == 4 :]]
        return sum(table[a, b] for a, b in itertools.pairwise(symbols))

    paths = (p for n in range(5) for p in itertools.product([4, 5, 6], repeat=n))
    found = beam_search(lambda symbols, _: table[symbols], State(), torch.tensor([4]), 200)
    assert found == [list(max(paths, key=probability))]


def test_a_length_penalty_favours_longer_outputs():
    # Two ways: 4 and then the end (0.4), or 5 6 7 and then the end (0.6 * 0.65).
    chances = torch.zeros(9, 9)
    chances[2, 4], chances[2, 5], chances[5, 6], chances[6, 7], chances[6, 8] = (
        0.4,
        0.6,
        1,
        0.65,
        0.35,
    )
    chances[[END, 4, 7, 8], END] = 1

    def search(penalty):
        return beam_search(lambda s, _: chances[s].log(), State(), torch.tensor([9]), 2, penalty)

    assert search(0.0) == [[4]]
    assert search(1.0) == [[5, 6, 7]]
