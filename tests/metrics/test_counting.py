import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF, TER

from wordorder.metrics.counting import Forms, sentence_statistics
from wordorder.metrics.registry import EDITS, METRICS

SCORERS = {"bleu": BLEU(tokenize="none"), "chrf": CHRF(), "ter": TER(case_sensitive=True)}
HYPOTHESES = ["a b c d", "c b a d", "", "a a b", "A b"]
REFERENCES = ["a b  c d", "a b c d", "a", "a b b", "a b"]

sentences = st.lists(st.sampled_from(["a", "A", "owl", "sat", "ಮನೆ", "."]), max_size=9).map(" ".join)


def count(hypotheses, *references):
    return sentence_statistics([Forms(hypotheses)], [Forms(lines) for lines in references])[0]


def value(statistics, name):
    return METRICS[name].aggregate(statistics[name].sum(axis=0))


@pytest.mark.parametrize("references", [1, 3])
@given(rows=st.lists(st.tuples(*[sentences] * 4), min_size=1, max_size=4))
@example(rows=[("", "", "", ""), ("a a", "a", "", ""), ("", "a", "", "a"), ("a", "", "a", "")])
def test_each_prefix_of_a_corpus_scores_as_in_sacrebleu(references, rows):
    ours, *theirs = list(zip(*rows, strict=True))[: 1 + references]
    statistics = count(ours, *theirs)
    for name, scorer in SCORERS.items():
        expected = [
            scorer.corpus_score(ours[:n], [lines[:n] for lines in theirs]).score
            for n in range(1, len(rows) + 1)
        ]
        with np.errstate(divide="raise", invalid="raise"):
            assert METRICS[name].aggregate(statistics[name].cumsum(0)) == pytest.approx(expected)


def test_each_sentence_is_judged_by_its_best_reference():
    statistics = count(["c b a d", "x y"], ["a b c d", "x y"], ["c b a d e", "y x"])
    assert value(statistics, "ribes") == pytest.approx((np.exp(-0.25) ** 0.1 + 1) / 2)
    assert [value(statistics, name) for name in EDITS] == [0, 1, 0, 0]
    assert (value(statistics, "exact"), value(statistics, "permutation")) == (50, 100)


def test_exact_matches_permutations_and_lengths_are_counted():
    statistics = count(HYPOTHESES, REFERENCES)
    assert (value(statistics, "exact"), value(statistics, "permutation")) == (20, 40)
    assert statistics["length"].tolist() == [4, 4, 1, 3, 2]


def test_statistics_depend_neither_on_the_other_systems_nor_on_the_workers():
    systems = [HYPOTHESES * 50, REFERENCES * 50, HYPOTHESES * 50]
    together = sentence_statistics(list(map(Forms, systems)), [Forms(systems[1])], workers=2)
    np.testing.assert_equal(together, [count(lines, systems[1]) for lines in systems])
