import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF

from wordorder.metrics import ngrams

sentences = st.lists(st.sampled_from(["a", "A", "owl", "sat", "ಮನೆ", "."]), max_size=9)


@pytest.mark.parametrize(
    ("statistics", "aggregate", "scorer"),
    [
        (ngrams.bleu_statistics, ngrams.bleu, BLEU(tokenize="none")),
        (ngrams.chrf_statistics, ngrams.chrf, CHRF()),
    ],
)
@given(pairs=st.lists(st.tuples(sentences, sentences), min_size=1, max_size=5))
@example(pairs=[([], []), ([], ["a"]), (["a"], []), (list("abcde"), list("edcba"))])
def test_each_prefix_of_a_corpus_scores_as_in_sacrebleu(statistics, aggregate, scorer, pairs):
    sums = np.cumsum([statistics(*pair) for pair in pairs], axis=0)
    hypotheses, references = ([" ".join(pair[side]) for pair in pairs] for side in (0, 1))
    expected = [
        scorer.corpus_score(hypotheses[:n], [references[:n]]).score
        for n in range(1, len(pairs) + 1)
    ]
    with np.errstate(divide="raise", invalid="raise"):
        assert aggregate(sums) == pytest.approx(expected)
