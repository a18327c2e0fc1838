from itertools import combinations, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import wordorder
from toys import CPU, shape, toy_sentences, toy_subwords
from wordorder.config.sections import Policy
from wordorder.errors import UserError
from wordorder.nn.batches import pad
from wordorder.nn.dataset import Examples
from wordorder.reorder.examples import write_ranked_examples
from wordorder.reorder.reorderers.pairwise import network
from wordorder.reorder.reorderers.pairwise.example import ranked_example
from wordorder.reorder.reorderers.pairwise.network import Network, best_bracketing
from wordorder.util.files import write_lines


@pytest.fixture(scope="module")
def model(train_toy):
    return wordorder.load(train_toy("pairwise", to_il=True))


def test_it_learns_a_toy_order_and_sorts_by_it(model):
    known = {tuple(words) for words, _ in toy_sentences(600, seed=1)}
    fresh = [(w, list(o)) for w, o in toy_sentences(300, seed=2) if tuple(w) not in known]
    found = model.orders([words for words, _ in fresh])
    assert sum(ours == order for ours, (_, order) in zip(found, fresh, strict=True)) > 100
    assert np.mean([ours == order for ours, (_, order) in zip(found, fresh, strict=True)]) >= 0.9


def test_a_pairs_two_orders_add_up_whatever_else_is_in_the_batch(model, monkeypatch):
    sentences = [["owl"], ["zebu"] * 30, *(words for words, _ in toy_sentences(6, seed=3))]
    monkeypatch.setattr(network, "_PAIRS_AT_ONCE", 3 * 30**2)
    for words, matrix in zip(sentences, model.precedence(sentences), strict=True):
        assert matrix.shape == (len(words), len(words))
        assert (matrix == -matrix.T).all()
        assert matrix == pytest.approx(model.precedence([words])[0], abs=1e-4)


def test_only_linked_pairs_that_do_not_tie_are_learnt_from():
    torch.manual_seed(0)
    network, words = Network(shape(), 20), [[5], [6, 7], [8], [9]]

    def loss(ranks):
        batch = {key: pad([ids], CPU) for key, ids in ranked_example(words, ranks).items()}
        return network(batch)["loss"].item(), network.log_odds(batch["source"], batch["last"])[0]

    found, log_odds = loss([1, None, 1, 0])
    assert found == pytest.approx(-4 * log_odds[3, [0, 2]].sigmoid().log().mean().item())
    assert loss([0, None, 0, None])[0] == 0


def test_its_examples_have_the_ranks_of_the_links(tmp_path):
    files = [tmp_path / name for name in ("other", "own", "links")]
    for file, line in zip(files, ["x y z", "owl fox owl fox", "0-2 2-2 3-0"], strict=True):
        write_lines(file, [line])
    subwords, folder = toy_subwords(tmp_path), tmp_path / "examples"
    write_ranked_examples(*files, subwords, folder, flip=True, policy=Policy())
    assert Examples(folder).padded(np.array([0]))["target"].tolist() == [[2, 0, 2, 1]]


def test_pairs_are_refused_where_there_are_none_to_give(model, train_toy):
    with pytest.raises(UserError, match="Load a pairwise model"):
        wordorder.load(train_toy("pointer", steps=1)).precedence([["owl"]])
    with pytest.raises(UserError, match="1 to 250 words"):
        model.precedence([["owl"] * 251])


def reachable(words):
    """Every order that nested swaps give."""
    if len(words) < 2:
        return {tuple(words)}
    halves = (product(reachable(words[:k]), reachable(words[k:])) for k in range(1, len(words)))
    return {order for pairs in halves for a, b in pairs for order in (a + b, b + a)}


@given(st.integers(1, 6), st.integers(0, 999))
def test_bracketing_finds_the_best_order_of_nested_swaps(n, seed):
    gains = np.random.default_rng(seed).uniform(-1, 1, (n, n))

    def gain(order):
        return sum(gains[w, u] for u, w in combinations(order, 2) if w < u)

    assert tuple(best_bracketing(gains)) == max(reachable(list(range(n))), key=gain)
