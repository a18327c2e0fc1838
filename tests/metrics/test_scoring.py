import json
import time

import numpy as np
import pytest

from wordorder.errors import UserError
from wordorder.metrics.scoring import (
    METRICS,
    Metric,
    load_statistics,
    save_statistics,
    score,
    sentence_statistics,
    signatures,
)
from wordorder.util.files import read_table

COUNTS = {"insertions": "ins", "deletions": "del", "substitutions": "sub", "shifts": "shifts"}
HYPOTHESES = ["a b c d", "c b a d", "", "a a b", "A b"]
REFERENCES = ["a b  c d", "a b c d", "a", "a b b", "a b"]


def value(statistics, name):
    return METRICS[name].aggregate(statistics[name].sum(axis=0))


def test_corpus_scores_equal_the_original_tools(moses, scored_sets):
    for row in read_table(moses / "metrics/corpus-scores.tsv"):
        scores = score(*scored_sets[row["set"]][:2])
        assert scores["bleu"] == pytest.approx(float(row["bleu"]), abs=1e-4)
        assert scores["ribes"] == pytest.approx(float(row["ribes_cased"]), abs=1e-6)
        edits, length = int(row["ter_cased_edits"]), int(row["ter_cased_ref_len"])
        assert scores["ter"] == pytest.approx(100 * edits / length)
        assert all(scores[name] == int(row[f"ter_cased_{kind}"]) for name, kind in COUNTS.items())


def test_a_perfect_score_is_plain_json_with_integer_counts():
    expected = {"bleu": 100.0, "chrf": 100.0, "ter": 0.0, "ribes": 1.0} | dict.fromkeys(COUNTS, 0)
    assert json.dumps(score(["a b c d"], ["a b c d"])) == json.dumps(expected)


@pytest.mark.parametrize(
    ("hypothesis", "reference", "ter"), [("", "a b", 100), ("a b", "", 100), ("", "", 0)]
)
def test_empty_lines_are_scored(hypothesis, reference, ter):
    scores = score([hypothesis], [reference])
    assert [scores[name] for name in ("bleu", "chrf", "ribes", "ter")] == [0, 0, 0, ter]


def test_tokens_are_scored_as_they_are_and_the_signature_says_so():
    assert score(["“ಮನೆ” ಇದೆ।"], ["“ ಮನೆ ” ಇದೆ ।"])["ter"] == 100
    assert score(["the owl sat down."], ["the owl sat down ."])["bleu"] < 50
    assert score(["R&amp;D is fun too"], ["R&D is fun too"])["bleu"] < 100
    assert set(signatures()) == {"bleu", "chrf", "ter", "ribes"}
    assert "case:mixed|eff:no|tok:none" in signatures()["bleu"]


def test_all_metrics_share_one_rule_for_white_space():
    assert score([" 10\u00a0kg\tof  red\u2028rice\r"], ["10 kg of red rice"]) == score(
        ["10 kg of red rice"], ["10 kg of red rice"]
    )


def test_a_line_of_six_thousand_words_is_scored():
    words = [str(n) for n in range(6000)]
    scores = score([" ".join(words[3:9] + words[:3] + words[9:])], [" ".join(words)])
    assert [scores[name] for name in COUNTS] == [0, 0, 0, 1]
    assert 0.999 < scores["ribes"] < 1


@pytest.mark.parametrize(
    ("hypotheses", "references", "message"),
    [
        (["a", "b"], ["a"], "2 hypotheses but 1 references"),
        ([], [], "nothing to score"),
        ("a", ["a"], "hypotheses are of type str"),
        (["a"], "a", "references are of type str"),
        (iter(["a"]), ["a"], "Give the hypotheses as a list"),
        (["a"], [["a"]], "Sentence 1 is of type list. Give the references"),
    ],
)
def test_bad_arguments_are_explained(hypotheses, references, message):
    with pytest.raises(UserError, match=message):
        score(hypotheses, references)


def test_exact_matches_permutations_and_lengths_are_counted():
    statistics = sentence_statistics(HYPOTHESES, REFERENCES)
    assert (value(statistics, "exact"), value(statistics, "permutation")) == (20, 40)
    assert statistics["length"].tolist() == [4, 4, 1, 3, 2]


def test_a_metric_needs_only_an_entry_in_the_registry(monkeypatch):
    ratio = Metric(lambda ours, theirs: (len(ours), len(theirs)), lambda s: s[..., 0] / s[..., 1])
    monkeypatch.setitem(METRICS, "ratio", ratio)
    assert value(sentence_statistics(HYPOTHESES, REFERENCES), "ratio") == 13 / 14


def test_statistics_do_not_depend_on_the_workers():
    lines = HYPOTHESES * 100, REFERENCES * 100
    np.testing.assert_equal(sentence_statistics(*lines, workers=2), sentence_statistics(*lines))


def test_statistics_round_trip_and_equal_content_gives_equal_bytes(tmp_path, monkeypatch):
    statistics = sentence_statistics(HYPOTHESES, REFERENCES)
    save_statistics(tmp_path / "first.npz", statistics)
    loaded = load_statistics(tmp_path / "first.npz")
    np.testing.assert_equal(loaded, statistics)
    monkeypatch.setattr(time, "time", lambda: 1e9)
    save_statistics(tmp_path / "second.npz", dict(reversed(loaded.items())))
    assert (tmp_path / "first.npz").read_bytes() == (tmp_path / "second.npz").read_bytes()
