import random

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


def ranks_by_definition(hypothesis, reference):
    def starts(gram, words):
        return [k for k in range(len(words)) if words[k : k + len(gram)] == gram]

    for i in range(len(hypothesis)):
        spans = ((start, n) for n in range(1, len(hypothesis) + 1) for start in (i - n + 1, i))
        for start, n in spans:
            if 0 <= start <= len(hypothesis) - n:
                gram = hypothesis[start : start + n]
                if len(starts(gram, hypothesis)) == len(found := starts(gram, reference)) == 1:
                    yield found[0] + i - start
                    break


def test_words_are_matched_as_the_definition_says():
    rng = random.Random(0)
    for _ in range(1000):
        words = "abcd"[: rng.randint(1, 4)]
        pair = [rng.choices(words, k=rng.randrange(10)) for _ in range(2)]
        assert word_ranks(*pair) == list(ranks_by_definition(*pair))


def test_of_one_word_repeated_only_the_ends_can_be_matched():
    assert word_ranks(["a"] * 6000, ["a"] * 6000) == [0, 5999]


@given(sentences, sentences)
def test_words_are_matched_to_equal_words_and_scores_are_shares(hypothesis, reference):
    remaining = iter(hypothesis)
    assert all(reference[rank] in remaining for rank in word_ranks(hypothesis, reference))
    assert 0 <= ribes(hypothesis, reference) <= 1
