import math
import tracemalloc

import numpy as np
import pytest

from wordorder.metrics.summary import interval, paired_test


def mean(sums):
    return sums[..., 0] / sums[..., 1]


def rows_of(values):
    return np.column_stack([values, np.ones(len(values))])


def noise(n, seed=0):
    return np.random.default_rng(seed).normal(size=n)


def test_the_interval_of_a_mean_is_the_textbook_one():
    values = noise(400)
    value, low, high = interval(rows_of(values), mean, 4000).values()
    margin = 1.96 * values.std() / 20
    assert value == pytest.approx(values.mean())
    assert (value - low, high - value) == pytest.approx((margin, margin), rel=0.08)


def test_the_seed_decides_the_resamples():
    rows = rows_of(noise(50))
    assert interval(rows, mean, 100) == interval(rows, mean, 100) != interval(rows, mean, 100, 1)


def test_the_paired_test_agrees_with_the_normal_approximation():
    baseline = 10 * noise(400, seed=1)
    gains = noise(400)
    gains = (gains - gains.mean()) / gains.std() + 0.075  # 1.5 standard errors
    delta, low, high, p = paired_test(
        rows_of(baseline + gains), rows_of(baseline), mean, 4000
    ).values()
    assert (delta, low, high) == pytest.approx((0.075, 0.075 - 0.098, 0.075 + 0.098), abs=0.008)
    assert p == pytest.approx(math.erfc(1.5 / math.sqrt(2)), abs=0.025)


def test_swapping_the_systems_mirrors_the_result():
    first, second = rows_of(noise(50)), rows_of(noise(50, seed=1))
    delta, low, high, p = paired_test(first, second, mean, 200).values()
    assert tuple(paired_test(second, first, mean, 200).values()) == pytest.approx(
        (-delta, -high, -low, p)
    )


def test_equal_systems_do_not_differ_even_by_rounding():
    assert tuple(paired_test(rows_of([0.1 + 0.2] * 9), rows_of([0.3] * 9), mean, 200).values()) == (
        0,
        0,
        0,
        1,
    )


def test_a_sure_win_gets_the_least_p_that_the_resamples_can_show():
    assert paired_test(rows_of(noise(50) + 1), rows_of(noise(50)), mean, 999)["p"] == 0.001


def test_memory_does_not_grow_with_rows_times_resamples():
    rows = rows_of(noise(20_000))
    tracemalloc.start()
    interval(rows, mean, 500)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20_000 * 500


@pytest.mark.parametrize("lines", [1, 3, 10, 30, 300])
def test_systems_that_were_swapped_at_random_differ_in_at_most_7_of_100_trials(lines):
    rng, significant = np.random.default_rng(lines), 0
    for _ in range(1000):
        # Skewed counts out of unequal totals, as crossings are, and one system far above the other
        totals = rng.integers(1, 200, lines)
        low, high = (rng.binomial(totals, rng.beta(a, 8, lines)) for a in (0.5, 3))
        swapped = rng.random(lines) < 0.5
        ours, theirs = np.where(swapped, [low, high], [high, low])
        rows = (np.column_stack([counts, totals]) for counts in (ours, theirs))
        significant += paired_test(*rows, mean, 200)["p"] < 0.05
    assert significant <= 70
    assert significant >= 30 or lines < 10
