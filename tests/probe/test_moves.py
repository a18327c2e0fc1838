import lzma
import random
from collections import Counter

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from wordorder.probe.moves import (
    Instance,
    Move,
    breaks_word,
    draw,
    legal_moves,
    movable,
    read_instances,
    undo,
)
from wordorder.sources.archives import read_text

sentences = st.lists(st.sampled_from("abcd"), max_size=9)


@pytest.mark.parametrize(("text", "move"), [("a c d b e f", (3, 1)), ("a d b c e f", (1, 4))])
def test_labels_mean_what_the_released_data_means(text, move):
    assert undo(text.split(), Move(*move)) == list("abcdef")
    assert Move(*move).distance == 2


def test_undoing_the_released_test_set_gives_newstest2014(shared):
    folder = shared / "reference" / "wrd"
    with lzma.open(folder / "newstest2014.bpe.en.xz", "rt", encoding="utf-8") as file:
        lines = {tuple(line.split()) for line in file}
    instances = list(read_instances(folder / "test.x.xz", folder / "test.y.xz", read_text))
    assert len(instances) == 10_000
    assert all(tuple(undo(*instance)) in lines for instance in instances)
    assert 0.25 < sum(map(breaks_word, instances)) / len(instances) < 0.45


@given(sentences, st.integers())
def test_a_drawn_move_is_legal_and_can_be_undone(sentence, seed):
    assume(movable(sentence))
    tokens, move = draw(sentence, random.Random(seed))
    assert tokens != sentence
    assert tokens[-1] == sentence[-1]
    assert undo(tokens, move) == sentence
    assert move in legal_moves(tokens)


@given(sentences)
def test_the_legal_moves_are_those_that_change_something_and_spare_the_last_token(tokens):
    labels = (Move(i, o) for i in range(len(tokens) - 1) for o in range(len(tokens)))
    expected = {move for move in labels if undo(tokens, move) != tokens}
    assert sorted(legal_moves(tokens)) == sorted(expected)
    assert movable(tokens) == bool(expected)


def test_every_move_is_equally_likely():
    rng = random.Random(0)
    counts = Counter(draw(list("abcde"), rng).move for _ in range(12_000))
    assert len(counts) == 4 * 3
    assert all(900 < count < 1100 for count in counts.values())


@pytest.mark.parametrize(
    ("text", "move", "broken"),
    [
        ("sat the o@@ wl .", (0, 4), False),
        ("the o@@ sat wl .", (2, 4), True),
        ("o@@ the wl sat .", (0, 2), True),
        ("the o@@ sat wl .", (3, 2), True),
    ],
)
def test_a_word_breaks_where_a_piece_leaves_or_lands(text, move, broken):
    assert breaks_word(Instance(text.split(), Move(*move))) == broken
