import random

from hypothesis import given
from hypothesis import strategies as st

from wordorder.align.stretches import boundaries, by_length, by_links


def sentence(length):
    return ["word"] * (length - 1) + ["."]


def sizes(stretches):
    return [tuple(side.stop - side.start for side in part) for part in stretches]


def test_a_sentence_keeps_its_closing_marks_and_a_long_run_gets_windows():
    line = 'He said : " Go on ! " " No , " I said . ( It was late . ) Dr. No left'
    assert boundaries(line.split()) == [0, 8, 15, 21, 24]
    assert boundaries(["word"] * 120) == [0, 40, 80, 120]


def test_joined_split_swapped_and_missing_sentences():
    source = [word for length in (5, 6, 7, 4, 5, 6, 8) for word in sentence(length)]
    target = [word for length in (11, 3, 4, 5, 4, 8) for word in sentence(length)]
    moves = [(0, 0, 18), (18, 23, 4), (22, 18, 5), (33, 27, 8)]
    links = [(i + n, j + n) for i, j, length in moves for n in range(length)]
    found = by_links(source, target, links, 0.5)
    assert sizes(found)[:3] == [(11, 11), (7, 7), (9, 9)]
    assert sum(len(part.links(links)) for part in found) == len(links)


def test_lengths_alone_match_sentences_that_a_translation_joins():
    rng = random.Random(0)
    lengths = [rng.randint(5, 40) for _ in range(60)]
    joined = [*lengths[:20], lengths[20] + lengths[21], *lengths[22:]]
    source, target = ([w for n in side for w in sentence(n)] for side in (lengths, joined))
    assert sizes(by_length(source, target)) == [(n, n) for n in joined]


WORDS = st.lists(st.sampled_from(["a", "b", ".", '"']), min_size=1, max_size=60)


@given(WORDS, WORDS, st.randoms())
def test_stretches_cover_both_sides_once_and_in_order(source, target, rng):
    links = [(rng.randrange(len(source)), rng.randrange(len(target))) for _ in source[1:]]
    for found in by_links(source, target, links, 1.5), by_length(source, target):
        assert [word for part in found for word in source[part.source]] == source
        assert [word for part in found for word in target[part.target]] == target
