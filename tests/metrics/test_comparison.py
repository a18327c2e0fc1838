import math
import random

import pytest
from sacrebleu.metrics import BLEU
from sacrebleu.significance import PairedTest

from wordorder.api.compare import compare
from wordorder.errors import UserError
from wordorder.sources.demo import generate

REFERENCE = [english for english, _ in generate(200, 1, ["en", "kn"])]


def damaged(share, seed):
    rng = random.Random(seed)
    return [
        " ".join("oops" if rng.random() < share else word for word in line.split())
        for line in REFERENCE
    ]


def test_intervals_and_p_values_agree_with_sacrebleus_paired_bootstrap():
    systems = [damaged(0.2, 0), damaged(0.2, 1), damaged(0.18, 2), damaged(0.1, 3)]
    named = [(str(number), lines) for number, lines in enumerate(systems)]
    test = PairedTest(named, {"BLEU": BLEU()}, [REFERENCE], "bs", n_samples=2000)
    rows = compare(REFERENCE, *systems, language="en", resamples=2000)
    ours, theirs = [row for row in rows if row["metric"] == "sacrebleu"], test()[1]["BLEU"]
    for row, result in zip(ours, theirs, strict=True):
        assert row["value"] == round(result.score, 2)
        assert (row["high"] - row["low"]) / 2 == pytest.approx(result.ci, rel=0.1)
    assert theirs[1].p_value > 0.05 > theirs[2].p_value
    for row, result in zip(ours[1:], theirs[1:], strict=True):
        error = math.sqrt(2 * result.p_value * (1 - result.p_value) / 2000)
        assert row["p_sacrebleu"] == pytest.approx(result.p_value, abs=3 * error)
        assert (row["p"] < 0.05) == (result.p_value < 0.05)


def test_a_system_does_not_differ_from_itself():
    row = compare(REFERENCE[:20], *[damaged(0.2, 0)[:20]] * 2)[-1]
    assert (row["delta"], row["p"], row["p_sacrebleu"]) == (0, 1, 1)


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        ([["a"], ["a"], ["a", "b"]], {}, "2 sentences in system 2 but 1"),
        ([["a"], ["a"], __file__], {}, "all as files, or all as lists"),
        ([["a"]] * 3, {"resamples": 0}, "from 1 up"),
    ],
)
def test_bad_arguments_are_explained(inputs, options, message):
    with pytest.raises(UserError, match=message):
        compare(*inputs, **options)
