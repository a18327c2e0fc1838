import random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from wordorder.probe.moves import Instance, Move, draw, legal_moves, movable, undo
from wordorder.probe.summary import accuracy, chance, hits


def test_an_adjacent_swap_has_two_lenient_labels():
    swap = Instance(list("bacd"), Move(1, 0))
    scores = accuracy([swap] * 4, [Move(1, 0), Move(0, 2), Move(1, 3), Move(1, 1)])
    assert scores == {"insert": 75, "original": 25, "both": 25, "both_lenient": 50}


@given(st.lists(st.sampled_from("abc"), max_size=7), st.integers())
def test_lenient_and_chance_follow_their_definitions(sentence, seed):
    assume(movable(sentence))
    instance = draw(sentence, random.Random(seed))
    labels = [Move(i, o) for i in range(len(sentence)) for o in range(len(sentence))]
    lenient = hits([instance] * len(labels), labels)[:, 3]
    assert lenient.tolist() == [undo(instance.tokens, move) == sentence for move in labels]
    legal = list(legal_moves(instance.tokens))
    assert chance([instance])[0] == pytest.approx(hits([instance] * len(legal), legal).mean(0))


def test_chance_for_distinct_tokens():
    insert, _, both, _ = chance([Instance(list("acdbef"), Move(3, 1))])[0]
    assert (insert, both) == pytest.approx((1 / 5, 1 / 20))
