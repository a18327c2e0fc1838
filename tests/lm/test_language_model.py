import math

import numpy as np
import pytest

from wordorder.errors import UserError
from wordorder.lm import arpa
from wordorder.lm.arpa import BEGIN, UNKNOWN, Arpa, Ngrams
from wordorder.lm.kneser_ney import kneser_ney
from wordorder.lm.ngram import open_language_model, pack_language_model
from wordorder.lm.ngram_scores import advance, ceiling, walk


def pruned_model(order, kept, random):
    """Drop n-grams at random, so that some are left without their prefix or suffix."""
    vocabulary, orders = kneser_ney(random.choice(list("abcd"), (40, 6)).tolist(), order)
    for n in range(1, order):
        chosen = random.random(len(orders[n].words)) < kept
        orders[n] = Ngrams(*(part[chosen] for part in orders[n]))
    return Arpa(vocabulary, orders)


def backed_off(table, ngram):
    if ngram in table:
        return table[ngram][0]
    return table.get(ngram[:-1], (0, 0))[1] + backed_off(table, ngram[1:])


@pytest.mark.parametrize(("order", "kept"), [(1, 1), (3, 1), (3, 0), (5, 0.5), (6, 0.8), (6, 0.05)])
def test_scores_follow_the_back_off_rule_and_stay_under_their_ceiling(
    packed, monkeypatch, order, kept
):
    monkeypatch.setattr(arpa, "_BLOCK", 16)
    random = np.random.default_rng(0)
    model = pruned_model(order, kept, random)
    table = {
        tuple(row): (probability, backoff)
        for ngrams in model.orders
        for row, probability, backoff in zip(*(part.tolist() for part in ngrams), strict=True)
    }
    lm = open_language_model(packed(model))[0]
    for words in random.choice([UNKNOWN, 3, 4, 5, 6], (100, 8)).astype(np.int32):
        text, state = (BEGIN, *words.tolist()), BEGIN
        for i in range(len(words)):
            end = min(i + 3, len(words))
            assert walk(lm, state, words, i, end)[0] <= ceiling(lm, text[i], words, i, end) + 1e-5
            score, state = advance(lm, state, words[i])
            assert score / math.log(10) == pytest.approx(backed_off(table, text[: i + 2]), abs=1e-5)


def test_a_model_without_unk_all_but_rules_out_unknown_words(packed):
    vocabulary, (unigrams,) = kneser_ney([["a"]], 1)
    folder = packed(Arpa(vocabulary, [Ngrams(*(part[1:] for part in unigrams))]))
    lm, words = open_language_model(folder)
    assert advance(lm, BEGIN, words.numbers(["b"])[0])[0] == pytest.approx(-100 * math.log(10))


def test_packing_again_gives_the_same_bytes(toy, tmp_path):
    pack_language_model(toy.arpa, tmp_path / "lm")
    for path in toy.lm.iterdir():
        assert (tmp_path / "lm" / path.name).read_bytes() == path.read_bytes()


def test_a_model_too_large_to_number_is_refused_at_its_header(tmp_path):
    (tmp_path / "arpa").write_text("\\data\\\nngram 1=9\nngram 2=3000000000\n\\1-grams:\n")
    with pytest.raises(UserError, match="Prune the model"):
        pack_language_model(tmp_path / "arpa", tmp_path / "lm")
