from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordorder.align.il import Policy, il_order, source_order, write_il
from wordorder.config.sections import LEAK_FREE
from wordorder.errors import UserError
from wordorder.util.files import read_json, read_lines, write_lines

policies = st.builds(
    Policy, st.sampled_from(["mean", "first"]), st.sampled_from(["previous", "next"])
)


def test_target_words_follow_the_source():
    assert ["xyzw"[j] for j in source_order(4, [(0, 2), (1, 3), (2, 0)])] == list("zwxy")


@pytest.mark.parametrize(("key", "order"), [("mean", [1, 0]), ("first", [0, 1])])
def test_the_key_places_a_word_with_several_links(key, order):
    assert source_order(2, [(0, 0), (5, 0), (2, 1)], Policy(key=key)) == order


@pytest.mark.parametrize(
    ("attach", "order"), [("previous", [0, 3, 4, 1, 2]), ("next", [2, 3, 0, 1, 4])]
)
def test_unlinked_words_move_with_a_neighbour(attach, order):
    assert source_order(5, [(1, 1), (0, 3)], Policy(attach=attach)) == order


@given(st.integers(0, 20), policies)
def test_without_links_nothing_moves(length, policy):
    assert source_order(length, [], policy) == list(range(length))


@given(st.data(), st.integers(1, 20), policies)
def test_the_order_is_a_permutation_that_depends_only_on_the_set_of_links(data, length, policy):
    links = data.draw(st.lists(st.tuples(st.integers(0, 20), st.integers(0, length - 1))))
    order = source_order(length, links, policy)
    assert sorted(order) == list(range(length))
    assert source_order(length, iter(links[::-1] + links[:1]), policy) == order


@given(st.permutations(range(12)), policies)
def test_one_to_one_links_give_their_permutation(order, policy):
    assert source_order(12, enumerate(order), policy) == order


def test_numpy_integers_are_accepted():
    assert source_order(np.int64(2), np.array([[0, 1], [1, 0]])) == [1, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((-1, []), "number of target words"),
        ((["x"], []), "number of target words"),
        ((2, [(0, 2)]), "outside a target of 2 words"),
        ((2, [(0, -1)]), "outside"),
        ((2, [(-1, 0)]), "outside"),
        ((2, "0-1 1-0"), "not a link"),
        ((2, [(0, 1, 1)]), "not a link"),
        ((2, [(0.5, 1)]), "not a link"),
        ((2, [], "first"), "must be a Policy"),
    ],
)
def test_bad_arguments_are_explained(arguments, message):
    with pytest.raises(UserError, match=message):
        source_order(*arguments)


def test_a_misspelt_policy_is_refused():
    with pytest.raises(UserError, match="Did you mean 'previous'"):
        Policy(attach="previos")


def run(folder, links, flip):
    write_lines(folder / "source", ["a b c", "a b", "", "a b"])
    write_lines(folder / "target", ["x y z w", "x y z", "", "x x"])
    write_lines(folder / "links", links)
    inputs = [folder / name for name in ("source", "target", "links")]
    outputs = {name: folder / "out" / name for name in ("text", "order", "stats")}
    write_il(*inputs, flip=flip, policy=Policy(), **outputs)


@pytest.mark.parametrize(
    ("links", "flip"),
    [
        (["0-2 1-3 2-0", "0-0 0-1 1-2", "", "0-1 1-0"], False),
        (["2-0 3-1 0-2", "0-0 1-0 2-1", "", "1-0 0-1"], True),
    ],
)
def test_files_hold_the_words_the_order_and_the_counts(tmp_path, links, flip):
    run(tmp_path, links, flip)
    assert list(read_lines(tmp_path / "out/text")) == ["z w x y", "x y z", "", "x x"]
    assert list(read_lines(tmp_path / "out/order")) == ["2 3 0 1", "0 1 2", "", "1 0"]
    counts = {"sentences": 4, "words": 9, "unlinked": 1, "tied": 2, "monotone": 3}
    assert read_json(tmp_path / "out/stats") == counts


def test_bad_links_leave_no_output(tmp_path):
    with pytest.raises(UserError, match="line 4"):
        run(tmp_path, ["", "", "", "0-2"], flip=False)
    assert not list((tmp_path / "out").iterdir())


def orders(length, links, **settings):
    drawn = (source_order(length, links, Policy(**settings), seed) for seed in range(600))
    return Counter(map(tuple, drawn))


@pytest.mark.parametrize(
    ("settings", "possible"),
    [
        # Words 0 and 2 tie, word 1 has no link, and word 3 comes before them all.
        ({"ties": "shuffle"}, [(3, 0, 1, 2), (3, 2, 0, 1)]),
        ({"ties": "shuffle", "attach": "next"}, [(3, 0, 1, 2), (3, 1, 2, 0)]),
        ({"attach": "random"}, [(1, 3, 0, 2), (3, 1, 0, 2), (3, 0, 1, 2), (3, 0, 2, 1)]),
        ({"key": "random"}, list(permutations(range(4)))),
    ],
)
def test_chance_gives_every_order_that_the_links_leave_open_equally_often(settings, possible):
    counts = orders(4, [(1, 0), (1, 2), (0, 3)], **settings)
    assert counts.keys() == set(possible)
    assert all(0.5 < count * len(possible) / 600 < 1.6 for count in counts.values())


def test_words_that_are_all_tied_or_unlinked_leak_no_order():
    assert len(orders(4, [(0, 1), (0, 2)], ties="shuffle", attach="random")) == 24


def test_a_seed_fixes_the_shuffle_whatever_the_order_of_the_links():
    policy, links = Policy(ties="shuffle", attach="random"), [(0, j) for j in range(20)]
    assert source_order(30, links, policy, 7) == source_order(30, links[::-1], policy, 7)
    assert source_order(30, links, policy) != source_order(30, links, policy)


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sets(st.integers(0, 3)))), st.randoms())
def test_a_studys_il_is_the_same_whatever_the_true_order(linked_words, rng):
    def il(sentence):
        words = [word for word, _ in sentence]
        links = [(i, j) for j, (_, sources) in enumerate(sentence) for i in sources]
        return [words[j] for j in il_order(words, links, Policy(**LEAK_FREE), None)]

    assert il(linked_words) == il(rng.sample(linked_words, len(linked_words)))
