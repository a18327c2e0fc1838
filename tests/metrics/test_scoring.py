import json
import subprocess
import sys

import pytest

from wordorder.errors import UserError
from wordorder.metrics import counting
from wordorder.metrics.scoring import MAX_TOKENS, looks_tokenised, score
from wordorder.util.files import read_table, write_lines

COUNTS = {"insertions": "ins", "deletions": "del", "substitutions": "sub", "shifts": "shifts"}
RAW = {
    "de": [
        ["Die Eule saß um 3.30 Uhr auf dem Dach.", "„R&D“ ist teuer, sagt er.", "", "Wer kommt?"],
        ["Die Eule saß um 3.30 Uhr auf einem Dach.", "Er sagt, „R&D“ ist teuer.", "Ja.", "Wer da?"],
        ["Um 3.30 Uhr saß die Eule auf dem Dach.", "„R&D“ ist teuer, meint er.", "", "Wer kommt?"],
    ],
    "ja": [
        ["猫が屋根の上で寝ている。", "私は昨日、東京へ行きました。", "これは本です。"],
        ["猫は屋根の上で寝ていた。", "昨日、私は東京へ行きました。", "これは私の本です。"],
        ["屋根の上で猫が寝ている。", "私は昨日、京都へ行きました。", "それは本です。"],
    ],
}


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
    assert "case:mixed|eff:no|tok:none" in counting.signatures(1, None)["bleu"]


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
        (["a", "b"], ["a"], "2 sentences in the list of hypotheses but 1 in"),
        ([], [], "nothing to score"),
        ("a", ["a"], "hypotheses are of type str"),
        (["a"], "a", "references are of type str"),
        (5, ["a"], "Give the hypotheses as a list"),
        (["a"], [["a"], "a"], "Sentence 1 is of type list. Give the references"),
        (["a"], [["a"], ["a", "b"]], "2 sentences in the list of references of set 2"),
        (["a", "b " * (MAX_TOKENS + 1)], ["a", "b"], "Line 2 of .* over the limit of 20,000"),
    ],
)
def test_bad_arguments_are_explained(hypotheses, references, message):
    with pytest.raises(UserError, match=message):
        score(hypotheses, references)


def test_the_limit_counts_the_tokens_of_raw_text():
    with pytest.raises(UserError, match="20,001 tokens"):
        score(["猫" * 20_001], ["猫"], "zh")


def test_a_second_reference_is_not_taken_for_a_language():
    with pytest.raises(UserError, match="Several references go in one list"):
        score(["a"], ["a"], ["b"])


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("language", RAW)
def test_sacrebleu_equals_the_sacrebleu_command(tmp_path, language, count):
    hypotheses, *references = RAW[language][: 1 + count]
    for number, lines in enumerate(RAW[language]):
        write_lines(tmp_path / str(number), lines)
    command = [sys.executable, "-m", "sacrebleu", *"12"[:count], "-i", "0", "-w", "8"]
    printed = subprocess.check_output([*command, "-l", f"en-{language}"], cwd=tmp_path)
    theirs, ours = json.loads(printed), score(hypotheses, references, language)
    assert 0 < ours["sacrebleu"] < 100
    assert ours["sacrebleu"] == pytest.approx(theirs["score"], abs=1e-7)
    assert ours["sacrebleu_signature"] == theirs["signature"]


@pytest.mark.parametrize(("code", "name"), [("jpn", "ja-mecab"), ("zh_Hans", "zh"), ("kn", "13a")])
def test_any_form_of_a_code_picks_sacrebleus_tokeniser(code, name):
    assert f"|tok:{name}" in counting.signatures(1, code)["sacrebleu"]


def test_without_its_tokeniser_korean_is_scored_and_the_signature_says_how(monkeypatch, caplog):
    monkeypatch.setattr("sacrebleu.tokenizers.tokenizer_ko_mecab.MeCab", None)
    lines = ["고양이가 지붕 위에서 잔다."]
    scores = score(lines, lines, "ko")
    assert scores["sacrebleu"] == 100
    assert "|tok:13a|" in scores["sacrebleu_signature"]
    assert "sacrebleu[ko]" in caplog.text


def test_a_language_has_raw_text_tokenised_for_the_other_metrics():
    scores = score(["The owl, too, sat."], ["The owl sat, too."], "en")
    assert scores.items() > score(["The owl , too , sat ."], ["The owl sat , too ."]).items()


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["The owl sat."], False),
        (["Mr. Owl sat , then , slowly , flew ."], True),
        (["Quoi ? Il dort, enfin !"], False),
        (["猫が寝る。"], False),
        (["猫 が 寝る 。"], True),
        (["ಮನೆ ಇದೆ."], False),
        (["it costs 3.5 euros", ""], None),
    ],
)
def test_stops_and_commas_tell_tokenised_text_from_raw(lines, expected):
    assert looks_tokenised(lines) is expected
