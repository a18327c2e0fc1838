import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import BLEU

from wordorder.metrics.registry import bleu
from wordorder.translation.phrase.features import DISTORTION, FEATURES, LM, ORDER, default_weights
from wordorder.translation.phrase.tuning import (
    STATISTICS,
    Pool,
    count_matches,
    line_search,
    optimise,
)

sentences = st.lists(st.integers(0, 2), max_size=12)


def statistics_of(translations, reference):
    statistics = np.empty((len(translations), STATISTICS))
    words = np.array([word for translation in translations for word in translation], np.int32)
    lengths = np.array([len(translation) for translation in translations])
    count_matches(words, lengths, np.array(reference, np.int32), statistics)
    return statistics


@given(st.lists(sentences, min_size=1, max_size=3), sentences)
def test_statistics_equal_those_of_sacrebleu(translations, reference):
    lines = [" ".join(map(str, words)) for words in translations]
    references = [[" ".join(map(str, reference))] * len(lines)]
    expected = BLEU(tokenize="none")._extract_corpus_statistics(lines, references)
    assert statistics_of(translations, reference).tolist() == expected


@pytest.mark.parametrize("seed", range(5))
def test_no_step_beats_that_of_the_line_search(seed):
    random = np.random.default_rng(seed)
    statistics = statistics_of(random.integers(3, size=(60, 9)), random.integers(3, size=9))
    pool = Pool(np.empty((60, 0)), statistics, np.arange(0, 61, 10))
    # Whole numbers, so that lines are parallel and cross three at a point, as real ones do.
    scores, slopes = random.integers(-5, 5, (2, 60)).astype(float)

    def value(step):
        winners = (scores + step * slopes).reshape(6, 10).argmax(axis=1) + pool.bounds[:-1]
        return bleu(statistics[winners].sum(axis=0))

    step = line_search(pool, scores, slopes, np.arange(6), -1.0, 2.0)
    assert -1 < step < 2
    assert value(step) >= max(map(value, random.uniform(-1, 2, 500)))


@pytest.mark.parametrize("feature", [DISTORTION, LM, ORDER])
def test_the_weights_that_hold_the_search_in_check_stay_above_zero(feature):
    random, reference = np.random.default_rng(0), list(range(9))
    translations = [reference[:n] + [99] * (9 - n) for n in random.integers(10, size=400)]
    statistics, features = (
        statistics_of(translations, reference),
        random.normal(size=(400, FEATURES)),
    )
    # In these lists, the worse a translation is by this feature, the better it is.
    features[:, feature] = -statistics[:, 2]
    pool = Pool(features.astype(np.float32), statistics, np.arange(0, 401, 10))
    weights = start = default_weights(guided=True)
    for _ in range(3):
        weights = optimise(pool, weights, random)
    assert 0 < weights[feature] < start[feature]
