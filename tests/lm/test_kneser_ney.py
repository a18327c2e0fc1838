import itertools
import math
import re
import sys

import numpy as np
import pytest

from wordorder.errors import UserError
from wordorder.lm.arpa import BEGIN, END, Arpa, open_arpa
from wordorder.lm.kneser_ney import estimate, kneser_ney
from wordorder.lm.ngram import open_language_model
from wordorder.lm.ngram_scores import advance, walk
from wordorder.util.files import read_lines, read_table, read_tokens, write_lines


def read_arpa(path):
    with open_arpa(path) as reader:
        blocks = [block for n in range(len(reader.sizes)) for block in reader.blocks(n + 1)]
    return Arpa(list(reader.vocabulary), blocks)


def entries(model):
    return {
        " ".join(model.vocabulary[word] for word in row): (probability, backoff)
        for ngrams in model.orders
        for row, probability, backoff in zip(*(part.tolist() for part in ngrams), strict=True)
    }


@pytest.mark.parametrize("language", ["en", "kn"])
def test_sentences_score_as_in_kenlm(moses, reference_lm, language):
    lm, vocabulary = open_language_model(reference_lm(language))
    expected = read_table(moses / f"lm/train.{language}.test-scores.tsv")
    for line, row in zip(read_tokens(moses / f"corpus/test.{language}"), expected, strict=True):
        words = np.append(vocabulary.numbers(line), np.int32(END))
        score = walk(lm, BEGIN, words, 0, len(words))[0] / math.log(10)
        assert score == pytest.approx(float(row["log10_prob"]), abs=1e-3)


@pytest.mark.parametrize(("language", "fallbacks"), [("en", 0), ("kn", 3)])
def test_every_ngram_equals_that_of_lmplz(moses, caplog, language, fallbacks):
    caplog.set_level("INFO")
    sentences = itertools.islice(read_tokens(moses / f"corpus/train.{language}.gz"), 1000)
    ours = entries(kneser_ney(sentences, 5))
    theirs = entries(read_arpa(moses / f"lm/train1k.{language}.arpa.gz"))
    assert ours.keys() == theirs.keys()
    np.testing.assert_allclose([ours[key] for key in theirs], list(theirs.values()), atol=1e-5)
    assert caplog.text.count("Too few rare") == fallbacks


@pytest.mark.parametrize("order", [1, 2, 5])
@pytest.mark.parametrize("size", [1, 800])
def test_probabilities_sum_to_one_in_every_context(toy, packed, order, size):
    model = kneser_ney([[], *itertools.islice(read_tokens(toy.target), size)], order)
    lm = open_language_model(packed(model))[0]
    words = [np.int32(word) for word in range(len(model.vocabulary)) if word != BEGIN]
    for state in np.random.default_rng(0).choice(lm.ngrams["state"], 10).tolist():
        total = sum(math.exp(advance(lm, state, word)[0]) for word in words)
        assert total == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("name", ["lm.arpa", "lm.arpa.gz"])
def test_texts_are_joined_and_the_file_holds_the_model(tmp_path, caplog, name):
    caplog.set_level("INFO")
    write_lines(tmp_path / "one", ["a <s> %s", ""])
    write_lines(tmp_path / "two", ["b a"])
    estimate([tmp_path / "one", tmp_path / "two"], tmp_path / name, order=7, lmplz=None)
    assert "using 0.5, 1, 1.5" in caplog.text
    expected = entries(kneser_ney([["a", "&lt;s&gt;", "%s"], [], ["b", "a"]], 7))
    found = entries(read_arpa(tmp_path / name))
    assert found.keys() == expected.keys()
    np.testing.assert_allclose(list(found.values()), list(expected.values()), atol=1e-6)


def test_a_text_without_words_is_refused(tmp_path):
    write_lines(tmp_path / "text", [""])
    with pytest.raises(UserError, match="no words in"):
        estimate([tmp_path / "text"], tmp_path / "lm", order=5, lmplz=None)


def stand_in(folder, body):
    program = folder / "my lmplz"
    program.write_text(f"#!{sys.executable}\nimport sys\n{body}\n")
    program.chmod(0o755)
    write_lines(folder / "text", ["a <unk>"])
    return str(program)


@pytest.mark.parametrize(
    ("form", "options"),
    [
        ("{}", "-o 3 --discount_fallback -S 12G -T SCRATCH"),
        ("'{}' --prune 0 1", "--prune 0 1 -o 3 --discount_fallback -S 12G -T SCRATCH"),
        ("'{}' -S 1G", "-S 1G -o 3 --discount_fallback -T SCRATCH"),
        ("'{}' --memory=1G -Tmine", "--memory=1G -Tmine -o 3 --discount_fallback"),
        ("'{}' --temp_prefix mine", "--temp_prefix mine -o 3 --discount_fallback -S 12G"),
        ("'{}' --discount_fallback 1", "--discount_fallback 1 -o 3 -S 12G -T SCRATCH"),
    ],
)
def test_lmplz_gets_the_escaped_text_and_each_option_once(tmp_path, form, options):
    program = stand_in(tmp_path, "print(*sys.argv[1:]); print(sys.stdin.read(), end='')")
    estimate([tmp_path / "text"], tmp_path / "lm", order=3, lmplz=form.format(program))
    given, text = read_lines(tmp_path / "lm")
    assert re.sub(f"{re.escape(str(tmp_path))}/.lmplz.*/", "SCRATCH", given) == options
    assert text == "a &lt;unk&gt;"


def test_a_failed_or_missing_lmplz_leaves_no_model(tmp_path):
    program = stand_in(tmp_path, "print('half'); sys.exit('out of memory')")
    with pytest.raises(UserError, match="status 1:\nout of memory"):
        estimate([tmp_path / "text"], tmp_path / "lm", order=5, lmplz=program)
    with pytest.raises(UserError, match="Cannot run"):
        estimate([tmp_path / "text"], tmp_path / "lm", order=5, lmplz=str(tmp_path / "absent"))
    with pytest.raises(UserError, match="Give lmplz no order"):
        estimate([tmp_path / "text"], tmp_path / "lm", order=5, lmplz=f"'{program}' -o 3")
    assert {path.name for path in tmp_path.iterdir()} == {"my lmplz", "text"}
