import numpy as np
import pytest
import sacrebleu

from phrase_systems import phrase_engine
from wordorder.align.il import source_order
from wordorder.config.sections import Search, Tuning
from wordorder.sources.demo import generate_aligned
from wordorder.translation.phrase.engine import Guide
from wordorder.translation.phrase.features import (
    ORDER,
    default_weights,
    read_weights,
    write_weights,
)
from wordorder.translation.phrase.tuning import tune
from wordorder.util.files import read_lines, read_tokens

WIDE = Search(distortion_limit=12, stack_size=20)


def sure_of(order):
    places = np.argsort(order)
    return 5.0 * np.sign(places - places[:, None])


def test_only_the_less_likely_order_of_a_pair_costs_anything():
    log_odds = np.log([[1, 9], [1 / 9, 1]])  # The first word goes first with probability 0.9.
    for cost, wanted in [("probability", 1 - 2 * 0.1), ("log-odds", np.log(9))]:
        (costs,) = Guide(lambda _: [log_odds], cost).costs([["a", "b"]])
        assert costs == pytest.approx(np.array([[0, 0], [wanted, 0]]))


def test_a_guide_that_knows_the_order_is_trusted_and_helps(toy, tmp_path):
    known = {
        tuple(words): sure_of(source_order(len(words), [(j, i) for i, j in links]))
        for words, _, links in generate_aligned(1000, seed=1)
    }
    guide = Guide(lambda sentences: [known[tuple(words)] for words in sentences], "probability")
    files = toy.table, toy.lm, toy.dev, toy.reference, tmp_path / "weights", tmp_path / "history"

    def bleu(guide):
        tune(*files, search=WIDE, tuning=Tuning(2, 30), seed=1, workers=1, guide=guide)
        system = phrase_engine(toy.table, toy.lm, tmp_path / "weights", WIDE, guide)
        output = list(map(" ".join, system.translate(read_tokens(toy.dev))))
        wanted = [list(read_lines(toy.reference))]
        return sacrebleu.corpus_bleu(output, wanted, tokenize="none", force=True).score

    unguided = bleu(None)
    assert "WordOrder0" not in (tmp_path / "weights").read_text()
    assert bleu(guide) > unguided + 5
    assert read_weights(tmp_path / "weights")[ORDER] > 0


def test_each_piece_of_a_long_line_gets_its_own_guidance(train, tmp_path):
    files = train([(["a"], ["x"], [(0, 0)])])
    weights = default_weights(guided=True)
    weights[ORDER] = 100
    write_weights(tmp_path / "weights", weights)

    def swapped(words):
        return [word for pair in zip(words[1::2], words[::2], strict=True) for word in pair]

    guide = Guide(lambda some: [sure_of(swapped(range(len(s)))) for s in some], "probability")
    system = phrase_engine(files.table, files.lm, tmp_path / "weights", WIDE, guide)
    lines = [[f"w{n}" for n in range(length)] for length in (4, 0, 206, 2)]
    assert list(system.translate(lines)) == list(map(swapped, lines))
