import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import TER

from wordorder.metrics.ter import Edits, count_edits

sentences = st.lists(st.sampled_from("abcd"), max_size=14)


def assert_as_sacrebleu(hypothesis, reference):
    theirs = TER(case_sensitive=True).sentence_score(" ".join(hypothesis), [" ".join(reference)])
    assert sum(count_edits(hypothesis, reference)) == theirs.num_edits


def words(rng, length, vocabulary):
    return [str(rng.randrange(vocabulary)) for _ in range(length)]


def test_all_four_counts_equal_tercoms_on_every_line(scored_lines):
    ours = [count_edits(hypothesis, reference) for hypothesis, reference, _ in scored_lines]
    kinds = "ins", "del", "sub", "shifts"
    assert ours == [tuple(int(row[f"ter_cased_{k}"]) for k in kinds) for *_, row in scored_lines]


@pytest.mark.parametrize(
    ("hypothesis", "reference", "expected"),
    [
        ("abcx", "abc", Edits(insertions=1, deletions=0, substitutions=0, shifts=0)),
        ("ac", "abc", (0, 1, 0, 0)),
        ("aBc", "abc", (0, 0, 1, 0)),
        ("defabc", "abcdef", (0, 0, 0, 1)),
        ("", "ab", (0, 2, 0, 0)),
        ("ab", "", (2, 0, 0, 0)),
        ("", "", (0, 0, 0, 0)),
    ],
)
def test_counts_worked_by_hand(hypothesis, reference, expected):
    assert count_edits(list(hypothesis), list(reference)) == expected


@given(sentences, sentences)
def test_short_sentences_equal_sacrebleu(hypothesis, reference):
    assert_as_sacrebleu(hypothesis, reference)
    assert min(count_edits(hypothesis, reference)) >= 0


@pytest.mark.parametrize(("length", "vocabulary"), [(30, 4), (35, 30), (45, 1000), (70, 50)])
def test_long_shuffled_sentences_equal_sacrebleu(length, vocabulary):
    rng = random.Random(length)
    reference = words(rng, length, vocabulary)
    assert_as_sacrebleu(rng.sample(reference, length), reference)


@pytest.mark.parametrize(("size", "jump"), [(10, 12), (11, 12), (1, 50), (1, 51), (26, 30)])
def test_moves_at_the_limits_of_the_search_equal_sacrebleu(size, jump):
    reference = [str(n) for n in range(size + jump)]
    assert_as_sacrebleu(reference[size:] + reference[:size], reference)


@pytest.mark.parametrize("lengths", [(1, 200), (2, 100), (3, 170), (200, 1), (90, 7), (12, 75)])
def test_very_unequal_lengths_equal_sacrebleu(lengths):
    rng = random.Random(0)
    assert_as_sacrebleu(*(words(rng, length, 40) for length in lengths))
