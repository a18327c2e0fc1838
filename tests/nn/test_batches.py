import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordorder.errors import UserError
from wordorder.nn.batches import batch_stream, group, in_batches
from wordorder.nn.dataset import Examples, write_examples

sizes = st.lists(st.integers(1, 30), min_size=1, max_size=60).map(np.array)


@given(sizes, st.integers(1, 100))
def test_batches_hold_every_example_once_within_the_budget(sizes, budget):
    batches = group(sizes, budget, rng=np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(len(sizes)))
    assert all(len(b) == 1 or len(b) * sizes[b].max() <= budget for b in batches)


@given(sizes, st.integers(0, 40), st.sampled_from(["tokens", "sentences"]))
def test_skipping_batches_equals_drawing_them(sizes, skip, unit):
    drawn = itertools.islice(batch_stream(sizes, 40, unit, 3), skip, skip + 8)
    for ours, theirs in zip(drawn, batch_stream(sizes, 40, unit, 3, skip), strict=False):
        assert ours.tolist() == theirs.tolist()


def test_epochs_and_seeds_shuffle_differently():
    def draw(seed):
        return [
            b.tolist()
            for b in itertools.islice(batch_stream(np.ones(20, int), 5, "sentences", seed), 8)
        ]

    assert draw(1)[:4] != draw(1)[4:]
    assert draw(1) != draw(2)


@given(st.lists(st.text(max_size=9)))
def test_results_come_back_in_order(words):
    assert in_batches(lambda batch: [w + "!" for w in batch], words, len, 12) == [
        w + "!" for w in words
    ]


def test_examples_come_back_padded(tmp_path):
    rows = [{"source": [4, 5, 6], "target": [7]}, {"source": [8], "target": [9, 70_000]}]
    write_examples(tmp_path / "a", dict, rows)
    examples = Examples(tmp_path / "a")
    batch = examples.padded(np.array([1, 0]))
    assert batch["source"].tolist() == [[8, 0, 0], [4, 5, 6]]
    assert batch["target"].tolist() == [[9, 70_000], [7, 0]]
    assert examples.sizes.tolist() == [3, 2]

    write_examples(tmp_path / "same", dict, rows)
    write_examples(tmp_path / "other", dict, rows[::-1])
    assert examples.digest() == Examples(tmp_path / "same").digest()
    assert examples.digest() != Examples(tmp_path / "other").digest()


def test_examples_do_not_depend_on_the_number_of_workers(tmp_path):
    for workers in 1, 2:
        write_examples(
            tmp_path / f"{workers}", lambda n: {"source": [n] * (n % 3 + 1)}, range(9000), workers
        )
    one, two = Examples(tmp_path / "1"), Examples(tmp_path / "2")
    assert one.digest() == two.digest()
    assert two.padded(np.array([8999, 1]))["source"].tolist() == [[8999] * 3, [1, 1, 0]]
    assert two.share("source", 2) == 3 / 18_000


def test_no_examples_is_an_error_and_leaves_nothing(tmp_path):
    with pytest.raises(UserError, match="no examples"):
        write_examples(tmp_path / "a", dict, [])
    assert not list(tmp_path.iterdir())
