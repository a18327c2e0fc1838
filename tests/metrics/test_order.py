import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from wordorder.metrics.literalness import order_counts
from wordorder.metrics.registry import percent


def scores(order, ranks):
    counts = order_counts(order, ranks)
    return [float(percent(np.array(counts[name]))) for name in ("tau", "frs")]


@pytest.mark.parametrize(
    ("order", "ranks", "tau", "frs"),
    [
        ([0, 1, 2, 3], [0, 1, 2, 3], 100, 100),
        ([3, 2, 1, 0], [0, 1, 2, 3], 0, 0),
        ([2, 3, 0, 1], [0, 1, 2, 3], 100 * 2 / 6, 100 * 2 / 3),  # two chunks
        ([0, 1, 2, 3, 4], [2, None, 3, 0, 1], 100 * 2 / 6, 100 * 2 / 3),
        ([2, 1, 0, 3], [0, 0, 0, 1], 100, 100),
        ([0, 2, 1], [0, 0, 1], 100 * 2 / 3, 50),
        ([1, 0], [None, None], 0, 0),
        ([], [], 0, 0),
    ],
)
def test_worked_examples(order, ranks, tau, frs):
    assert scores(order, ranks) == pytest.approx([tau, frs])


@given(st.lists(st.integers(0, 3) | st.none(), max_size=7), st.randoms())
def test_just_the_orders_that_the_links_allow_are_perfect(keys, random):
    levels = sorted({key for key in keys if key is not None})
    ranks = [None if key is None else levels.index(key) for key in keys]
    order = random.sample(range(len(keys)), len(keys))
    placed = [keys[i] for i in order if keys[i] is not None]
    assume(len(placed) > 1)
    assert [score == 100 for score in scores(order, ranks)] == [placed == sorted(placed)] * 2
