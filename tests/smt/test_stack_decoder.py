import itertools
import math
from collections import defaultdict

import numpy as np
import pytest

from wordorder.errors import UserError
from wordorder.smt.arpa import BEGIN, END, UNKNOWN, read_arpa, write_arpa
from wordorder.smt.features import (
    AFTER,
    BEFORE,
    DISTORTION,
    FEATURES,
    LM,
    PHRASES,
    TRANSLATION,
    UNKNOWN_WORDS,
    WORDS,
    default_weights,
    read_weights,
)
from wordorder.smt.kneser_ney import kneser_ney
from wordorder.smt.language_model import build, walk
from wordorder.smt.model import load_model, read_model
from wordorder.smt.stack_decoder import Decoder, SearchSettings, translate
from wordorder.util.files import read_lines, read_tokens, write_lines


@pytest.mark.parametrize("limit", [6, 0])
@pytest.mark.parametrize("name", ["default", "tuned"])
def test_the_search_is_as_good_as_that_of_moses(reference, name, limit):
    weights = read_weights(reference.expected / f"{name}.weights")
    decoder = Decoder(load_model(reference.model), weights, SearchSettings(distortion_limit=limit))
    theirs = [
        line.split(" ||| ") for line in read_lines(reference.expected / f"{name}.dl{limit}.nbest")
    ]
    ours = [decoder.nbest(sentence, 1)[0] for sentence in read_tokens(reference.test)]
    gaps = np.array([best.score - float(row[3]) for best, row in zip(ours, theirs, strict=True)])
    assert np.mean(gaps >= -0.01) >= 0.97
    # Scores that were merely inflated would pass that, but seldom be equal.
    assert np.mean(abs(gaps) <= 0.01) >= 0.8


def derivations(sentence, table, limit, done=(), last=range(0)):
    """Yield every way to translate a sentence, as (span, target, log probabilities) steps."""
    left = [i for i in range(len(sentence)) if i not in done]
    if not left:
        yield []
    for start, end in itertools.combinations(range(len(sentence) + 1), 2):
        span = range(start, end)
        if not set(span) <= set(left) or abs(start - last.stop) > limit:
            continue
        if start > left[0] and end - left[0] > limit:
            continue
        copied = [(sentence[start:end], None)] if len(span) == 1 else []
        for target, logs in table.get(" ".join(sentence[start:end]), copied):
            for rest in derivations(sentence, table, limit, (*done, *span), span):
                yield [(span, target, logs), *rest]


def table_features(steps):
    features, last, last_logs = np.zeros(FEATURES), range(0), None
    for span, target, logs in steps:
        turn = 0 if span.start == last.stop else 1 if span.stop == last.start else 2
        features[[WORDS, PHRASES, DISTORTION]] += -len(target), 1, -abs(span.start - last.stop)
        if logs is None:
            features[UNKNOWN_WORDS] -= 100
        else:
            features[TRANSLATION:BEFORE] += logs[:4]
            features[BEFORE + turn] += logs[4 + turn]
        if last_logs is not None:
            features[AFTER + turn] += last_logs[7 + turn]
        last, last_logs = span, logs
    return features


@pytest.mark.parametrize(("seed", "limit"), list(enumerate([0, 0, 1, 2, 3, 3, 4, 6])))
def test_nbest_lists_equal_those_of_exhaustive_search(tmp_path, seed, limit):
    random, table, lines = np.random.default_rng(seed), defaultdict(list), []
    for source in ["a", "a", "b", "b", "c", "d", "d", "a b", "b c", "c ? d", "a b c"]:
        target = random.choice(list("wxyz"), random.integers(1, 4)).tolist()
        scores = random.uniform(0.05, 1, 10)
        table[source].append((target, np.log(scores)))
        pair = f"{source} ||| {' '.join(target)} ||| "
        lines.append([pair + " ".join(map(str, part)) for part in (scores[:4], scores[4:])])
    paths = [tmp_path / name for name in ("phrases", "reordering", "lm")]
    write_lines(paths[0], [line for line, _ in lines])
    write_lines(paths[1], [line for _, line in lines])
    write_arpa(paths[2], kneser_ney(random.choice(list("wxyz"), (4, 5)).tolist(), 4))
    arpa = read_arpa(paths[2])
    lm, numbers = build(arpa), {word: i for i, word in enumerate(arpa.vocabulary)}
    weights = default_weights() + random.uniform(-0.45, 0.45, FEATURES)

    sentence, best = ["a", "b", "c", "?", "d"], defaultdict(lambda: -math.inf)
    for steps in derivations(sentence, table, limit):
        output, features = tuple(word for step in steps for word in step[1]), table_features(steps)
        words = np.array([numbers.get(word, UNKNOWN) for word in output] + [END], np.int32)
        features[LM] = walk(lm, BEGIN, words, 0, len(words))[0]
        best[output] = max(best[output], features @ weights)

    settings = SearchSettings(limit, stack_size=2000, beam_threshold=0)
    found = Decoder(read_model(*paths, [sentence]), weights, settings).nbest(sentence, 30)
    scores = pytest.approx([item.score for item in found], abs=1e-4)
    assert sorted(best.values(), reverse=True)[:30] == scores
    assert [best[tuple(item.words)] for item in found] == scores


def test_the_tightest_limits_still_give_a_translation(toy):
    decoder = Decoder(load_model(toy.model), default_weights(), SearchSettings(60, 1, 1, 1))
    assert all(map(decoder.translate, read_tokens(toy.dev)))


def test_workers_do_not_change_the_output(toy, tmp_path):
    for workers in (1, 2):
        output, settings = tmp_path / str(workers), SearchSettings(stack_size=20)
        translate(toy.model, toy.weights, toy.dev, output, settings=settings, workers=workers)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()
    assert len(list(read_lines(tmp_path / "1"))) == 200


@pytest.mark.parametrize("seen", [True, False])
def test_odd_tokens_blank_lines_and_long_lines_survive(train, tmp_path, caplog, seen):
    odd = ["|||", "<s>", "</s>", "<unk>", "NULL", "[x]", "&amp;", "&", "\\end\\", "a\x00b"]
    lines = [[], odd, [], odd * 600]
    words = odd if seen else ["other"]
    files = train([(words, words, [(i, i) for i in range(len(words))])], [(x, x) for x in lines])
    assert bool(files.phrases.read_text()) == seen
    translate(files.model, files.weights, files.dev, tmp_path / "output")
    assert list(read_tokens(tmp_path / "output")) == lines
    assert "6000 words in pieces" in caplog.text


def test_an_empty_text_gives_an_empty_translation(train, tmp_path):
    files = train([(["a"], ["x"], [(0, 0)])], [])
    translate(files.model, files.weights, files.dev, tmp_path / "output")
    assert (tmp_path / "output").read_text() == ""


def test_a_text_that_the_model_was_not_made_for_is_refused(toy, tmp_path):
    write_lines(tmp_path / "text", ["", "the the"])
    with pytest.raises(UserError, match="text, line 2: the model was not made for"):
        translate(toy.model, toy.weights, tmp_path / "text", tmp_path / "output")
    with pytest.raises(UserError, match="'zebu'"):
        Decoder(load_model(toy.model), default_weights()).translate(["zebu"])


@pytest.mark.parametrize(
    "setting",
    [("distortion_limit", -1), ("stack_size", 0), ("table_limit", 0), ("beam_threshold", 2)],
)
def test_impossible_limits_are_refused(setting):
    with pytest.raises(UserError, match=setting[0]):
        SearchSettings(**dict([setting]))
