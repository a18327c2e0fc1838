import json
import random

import pytest

from wordorder.metrics import counting
from wordorder.metrics.registry import TEXT_METRICS as METRICS
from wordorder.metrics.scoring import score
from wordorder.metrics.summary import by_length, difference, estimates

LENGTHS = [0, 1, 5, 6, 10, 11, 20, 41] * 4
REFERENCES = [" ".join(map(str, range(length))) for length in LENGTHS]


def sentence_statistics(*texts):
    output, reference = (counting.Forms(lines, lines) for lines in texts)
    return counting.sentence_statistics([output], [reference], "en")[0]


@pytest.fixture(scope="module")
def hypotheses():
    rng = random.Random(0)
    return [" ".join(map(str, rng.sample(range(length), length))) for length in LENGTHS]


@pytest.fixture(scope="module")
def shuffled(hypotheses):
    return sentence_statistics(hypotheses, REFERENCES)


def test_estimates_are_rounded_scores_inside_their_intervals(hypotheses, shuffled):
    rows = {row["metric"]: row for row in estimates(shuffled, list(METRICS), 200)}
    assert json.loads(json.dumps(rows)) == rows
    for row in rows.values():
        assert list(row) == ["metric", "value", "low", "high", "n"]
        assert row["low"] <= row["value"] <= row["high"]
        assert row["n"] == 32
    scores = score(hypotheses, REFERENCES)
    assert rows["bleu"]["value"] == round(scores["bleu"], 2)
    assert rows["ribes"]["value"] == round(scores["ribes"], 4)
    assert repr(rows["shifts"]["value"]) == repr(scores["shifts"])
    assert rows["permutation"]["low"] == 100


def test_each_sentence_is_scored_in_the_bin_of_its_references_length(hypotheses, shuffled):
    rows = list(by_length(shuffled, ["ter"], 50))
    sizes = [("0", 4), ("1-5", 8), ("6-10", 8), ("11-20", 8), ("41+", 4)]
    assert [(row["length"], row["n"]) for row in rows] == sizes
    assert rows[-1]["value"] == round(score(hypotheses[7::8], REFERENCES[7::8])["ter"], 2)


def test_a_comparison_is_the_system_less_the_baseline(hypotheses, shuffled):
    perfect = sentence_statistics(REFERENCES, REFERENCES)
    ter, permutation = (difference(perfect, shuffled, m, 199) for m in ("ter", "permutation"))
    assert ter["delta"] == -round(score(hypotheses, REFERENCES)["ter"], 2)
    assert ter["low"] < ter["delta"] < ter["high"] < 0
    assert ter["p"] == 0.005
    assert permutation == {
        "metric": "permutation",
        "delta": 0,
        "low": 0,
        "high": 0,
        "p": 1,
        "n": 32,
    }
