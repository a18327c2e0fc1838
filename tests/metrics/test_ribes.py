import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordorder.metrics.ribes import ribes, word_ranks

sentences = st.lists(st.sampled_from("abc"), max_size=12)


def test_every_line_equals_the_official_script(scored_lines):
    ours = [ribes(hypothesis, reference) for hypothesis, reference, _ in scored_lines]
    theirs = [float(row["ribes_cased"]) for *_, row in scored_lines]
    assert ours == pytest.approx(theirs, rel=0, abs=1e-6)


@pytest.mark.parametrize(
    ("hypothesis", "reference", "expected"),
    [
        ("", "a b c d", 0),
        ("a b", "", 0),
        ("c b a d", "a b c d", 0.5),
        ("d c b a", "a b c d", 0),
        ("a b C D", "a b c d", 0.5**0.25),
        ("a b", "a b c d", 0.904837),
        ("a", "a b", 0),
        ("a", "a", 1),
    ],
)
def test_scores_worked_by_hand(hypothesis, reference, expected):
    assert ribes(hypothesis.split(), reference.split()) == pytest.approx(expected)


def test_context_tells_repeated_words_apart():
    assert word_ranks(list("tbxta"), list("taxtb")) == [3, 4, 2, 3, 1]


@given(sentences, sentences)
def test_words_are_matched_to_equal_words_and_scores_are_shares(hypothesis, reference):
    remaining = iter(hypothesis)
    assert all(reference[rank] in remaining for rank in word_ranks(hypothesis, reference))
    assert 0 <= ribes(hypothesis, reference) <= 1
