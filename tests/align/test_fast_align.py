import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from thot.alignment import FastAlignModel

from wordorder.align.aligners.fast_align import fast_align, sums
from wordorder.align.directional import direction_of, number_sides
from wordorder.align.links import parse_links
from wordorder.sources.demo import generate_aligned
from wordorder.util.files import write_tokens


@given(st.integers(1, 90), st.integers(1, 90), st.floats(0.1, 14), st.randoms())
def test_the_closed_form_is_the_sum_over_positions(n, m, tension, rng):
    j = rng.randint(1, m)
    distances = [abs(i / n - j / m) for i in range(1, n + 1)]
    weights = [math.exp(-tension * distance) for distance in distances]
    expected = sum(weights), sum(w * d for w, d in zip(weights, distances, strict=True))
    assert sums(n, j, m, tension) == pytest.approx(expected, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("reverse", [False, True])
def test_the_links_are_those_of_sil_thot(tmp_path, reverse):
    # With words lost and many rare ones, the prior and the smoothing decide many links.
    rng = random.Random(0)
    pairs = [
        [[f"{w}{rng.randrange(8)}" for w in side if rng.random() < 0.8] or ["a"] for side in pair]
        for *pair, _ in generate_aligned(800, seed=2)
    ]
    sides = list(zip(*pairs, strict=True))[:: -1 if reverse else 1]
    files = [str(tmp_path / name) for name in ("given", "generated")]
    for file, sentences in zip(files, sides, strict=True):
        write_tokens(file, sentences)
    model = FastAlignModel()
    model.variational_bayes = True
    model.read_sentence_pairs(*files)
    model.start_training()
    for _ in range(4):
        model.train()
    model.end_training()
    theirs = [
        [(i - 1, j) for j, i in enumerate(matrix.to_list()) if i]
        for _, matrix in model.get_best_alignments(*sides)
    ]

    ours = map(
        parse_links, direction_of(fast_align, *number_sides(zip(*sides, strict=True)), False)
    )
    assert sum(a == b for a, b in zip(ours, theirs, strict=True)) >= 0.995 * len(theirs)
