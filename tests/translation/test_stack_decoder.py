import itertools
import math
from collections import defaultdict

import numpy as np
import pytest

from phrase_systems import nbest
from wordorder.config.sections import Search
from wordorder.lm.arpa import BEGIN, END
from wordorder.lm.kneser_ney import kneser_ney
from wordorder.lm.ngram import open_language_model
from wordorder.lm.ngram_scores import walk
from wordorder.translation.phrase.decoding import stack_decoder
from wordorder.translation.phrase.decoding.model import PhraseModel
from wordorder.translation.phrase.decoding.stack_decoder import Decoder
from wordorder.translation.phrase.features import (
    AFTER,
    BEFORE,
    DISTORTION,
    FEATURES,
    LM,
    ORDER,
    PHRASES,
    TRANSLATION,
    UNKNOWN_WORDS,
    WORDS,
    default_weights,
    read_weights,
)
from wordorder.translation.phrase.table import phrase_index
from wordorder.translation.phrase.table.phrase_index import to_decimals
from wordorder.util.arrays import append, creating, row_hashes, write_word_index
from wordorder.util.files import read_lines, read_tokens


@pytest.mark.parametrize("limit", [6, 0])
@pytest.mark.parametrize("name", ["default", "tuned"])
def test_the_search_is_as_good_as_that_of_moses(reference, name, limit):
    weights = read_weights(reference.expected / f"{name}.weights")
    decoder = Decoder(
        PhraseModel(reference.table, reference.lm), weights, Search(distortion_limit=limit)
    )
    theirs = [
        line.split(" ||| ") for line in read_lines(reference.expected / f"{name}.dl{limit}.nbest")
    ]
    ours = [nbest(decoder, sentence, 1)[0] for sentence in read_tokens(reference.test)]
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


def table_features(steps, costs):
    features, last, last_logs = np.zeros(FEATURES), range(0), None
    for number, (span, target, logs) in enumerate(steps, 1):
        features[ORDER] -= sum(
            costs[w, u] for w in span for step in steps[number:] for u in step[0]
        )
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


def store_table(folder, table):
    """Store entries that no corpus need have produced."""
    words, parts = ["", *"abcd?wxyz"], []

    def row(phrase):
        return [words.index(word) for word in phrase] + [0] * (8 - len(phrase))

    for source, translations in table.items():
        entries = np.zeros(len(translations), phrase_index.ENTRY)
        entries["target"] = [row(target) for target, _ in translations]
        entries["probabilities"] = to_decimals(np.exp([logs for _, logs in translations]))
        parts.append((row_hashes(np.array([row(source.split())] * len(entries))), entries))
    with creating(folder, phrase_index.KIND) as output:
        write_word_index(output, "source", words)
        write_word_index(output, "target", words)
        for keys, entries in sorted(parts, key=lambda part: part[0][0]):
            append(output, "keys", keys)
            append(output, "entries", entries)


@pytest.mark.parametrize(("seed", "limit"), list(enumerate([0, 0, 1, 2, 3, 3, 4, 6])))
def test_nbest_lists_equal_those_of_exhaustive_search(tmp_path, packed, monkeypatch, seed, limit):
    random, table = np.random.default_rng(seed), defaultdict(list)
    for source in ["a", "a", "b", "b", "c", "d", "d", "a b", "b c", "c ? d", "a b c"]:
        target = random.choice(list("wxyz"), random.integers(1, 4)).tolist()
        scores = random.uniform(0.05, 1, 10).round(5)
        table[source].append((target, np.log(scores)))
    store_table(tmp_path / "table", table)
    folder = packed(kneser_ney(random.choice(list("wxyz"), (4, 5)).tolist(), 4))
    lm, vocabulary = open_language_model(folder)
    weights = default_weights() + random.uniform(-0.45, 0.45, FEATURES)

    sentence, best = ["a", "b", "c", "?", "d"], defaultdict(lambda: -math.inf)
    costs = random.uniform(0, 3, (5, 5))
    for steps in derivations(sentence, table, limit):
        output = tuple(word for step in steps for word in step[1])
        features = table_features(steps, costs)
        words = np.append(vocabulary.numbers(output), np.int32(END))
        features[LM] = walk(lm, BEGIN, words, 0, len(words))[0]
        best[output] = max(best[output], features @ weights)

    monkeypatch.setattr(stack_decoder, "BEAM", -math.inf)
    decoder = Decoder(
        PhraseModel(tmp_path / "table", folder), weights, Search(limit, stack_size=2000)
    )
    found = nbest(decoder, sentence, 30, costs)
    scores = pytest.approx([item.score for item in found], abs=1e-4)
    assert sorted(best.values(), reverse=True)[:30] == scores
    assert [best[tuple(item.words)] for item in found] == scores
