from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordorder.lm.kneser_ney import kneser_ney
from wordorder.probe import ngram
from wordorder.probe.moves import count_legal_moves, legal_moves, read_instances, undo
from wordorder.probe.summary import accuracy
from wordorder.text.normalise import escape
from wordorder.util.files import read_tokens, write_tokens

WORDS = ["a", "b", "c", "d", "<s>", "."]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """The detector, and a plain back-off scorer of whole sentences with the same probabilities."""
    folder, rng = tmp_path_factory.mktemp("ngram"), np.random.default_rng(0)
    text = [[WORDS[i] for i in rng.integers(6, size=rng.integers(1, 9))] for _ in range(300)]
    write_tokens(folder / "text", text)
    ngram.estimate(folder / "text", None, folder / "lm")
    vocabulary, orders = kneser_ney([list(map(escape, words)) for words in text], 5)
    table = {
        tuple(vocabulary[i] for i in row): (float(probability), float(backoff))
        for order in orders
        for row, probability, backoff in zip(*order, strict=True)
    }

    def after(gram):
        return (
            table[gram][0] if gram in table else table.get(gram[:-1], (0, 0))[1] + after(gram[1:])
        )

    def score(tokens):
        known = (word if word in vocabulary else "<unk>" for word in map(escape, tokens))
        words = ("<s>", *known, "</s>")
        return sum(after(words[max(0, end - 5) : end]) for end in range(2, len(words) + 1))

    return partial(ngram.detect, *ngram.open_language_model(folder / "lm")), score


@given(st.lists(st.sampled_from([*WORDS, "unseen"]), min_size=1, max_size=16))
def test_it_finds_the_move_that_brute_force_finds(models, tokens):
    detector, score = models
    moves, found = list(legal_moves(tokens)), detector(tokens)
    assert len(moves) == count_legal_moves(tokens)
    assert found in (moves or [(0, 0)])
    best = max((score(undo(tokens, move)) for move in moves), default=score(tokens))
    assert score(undo(tokens, found)) == pytest.approx(best, abs=1e-3)


def test_it_finds_most_moves_in_a_simple_language(toy, tmp_path):
    ngram.estimate(toy / "train.txt", None, tmp_path / "lm")
    ngram.predict(tmp_path / "lm", {"dev": toy / "dev.x"}, tmp_path / "out")
    guesses = read_instances(toy / "dev.x", tmp_path / "out" / "dev.y")
    found = accuracy(read_instances(toy / "dev.x", toy / "dev.y"), (move for _, move in guesses))
    assert found["both_lenient"] > 60


def test_a_text_beyond_the_limit_is_thinned_with_a_warning(toy, tmp_path, monkeypatch, caplog):
    tokens = sum(map(len, read_tokens(toy / "train.txt")))
    monkeypatch.setattr(ngram, "MAX_TOKENS", tokens // 3 + 1)
    ngram.estimate(toy / "train.txt", None, tmp_path / "lm")
    assert "one in 3 lines" in caplog.text
