"""Tune a system's weights for BLEU on a dev set, by turns of decoding and MERT."""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wordorder.config.sections import Search, Tuning
from wordorder.errors import UserError
from wordorder.metrics.ngrams import bleu
from wordorder.translation.phrase.decoding.model import PhraseModel
from wordorder.translation.phrase.decoding.stack_decoder import (
    LONGEST_SENTENCE,
    Decoder,
    decode_all,
)
from wordorder.translation.phrase.features import FEATURES, default_weights, write_weights
from wordorder.translation.phrase.guide import Guide, costs_of
from wordorder.translation.phrase.mert import STATISTICS, Pool, count_matches, optimise
from wordorder.util.arrays import Array, group, row_hashes
from wordorder.util.files import PathLike, read_parallel, write_table

logger = logging.getLogger(__name__)

# A loss of this share of the best BLEU so far is more than the search's noise.
_SETBACK = 0.03


class Pair(NamedTuple):
    source: Sequence[str]
    reference: Sequence[str]
    costs: Array | None


class Iteration(NamedTuple):
    """Weights, and how the dev set's translation scored under them."""

    weights: Array
    bleu: float
    length_ratio: float


def _decode(decoder: Decoder, dev: Sequence[Pair], nbest: int, workers: int) -> list[Array]:
    """Return each sentence's translations as rows of features and BLEU statistics, best first."""

    def rows(pair: Pair) -> Array:
        words, lengths, features = decoder.candidates(pair.source, nbest, pair.costs)
        reference = decoder.model.number(pair.reference, pair.source)
        statistics = np.empty((len(lengths), STATISTICS))
        count_matches(words, lengths, reference, statistics)
        return np.hstack([features, statistics], dtype=np.float32)

    return list(decode_all(rows, dev, workers))


def _distinct(rows: Array) -> Array:
    return rows[np.sort(group(row_hashes(rows.view(np.uint32)))[0])]


def iterate(
    model: PhraseModel, dev: Sequence[Pair], search: Search, nbest: int, seed: int, workers: int
) -> Iterator[Iteration]:
    """Yield the default weights, then tuned ones, until decoding finds no new translation.

    After a setback, tuning goes back to the best weights so far, and on with shorter steps.
    """
    random, weights = np.random.default_rng(seed), default_weights(dev[0].costs is not None)
    best, trust = Iteration(weights, 0, 0), 1.0
    lists = [np.empty((0, FEATURES + STATISTICS), np.float32)] * len(dev)
    while True:
        decoded = _decode(Decoder(model, weights, search), dev, nbest, workers)
        sums = np.sum([rows[0, FEATURES:] for rows in decoded], axis=0, dtype=float)
        yield (step := Iteration(weights, float(bleu(sums)), sums[0] / sums[1]))
        if step.bleu > best.bleu:
            best = step
        elif step.bleu < (1 - _SETBACK) * best.bleu:
            weights, trust = best.weights, trust / 2

        known = sum(map(len, lists))
        lists = [_distinct(np.vstack(both)) for both in zip(lists, decoded, strict=True)]
        bounds = np.cumsum([0, *map(len, lists)])
        if bounds[-1] == known:
            return
        features, statistics = map(np.ascontiguousarray, np.hsplit(np.vstack(lists), [FEATURES]))
        weights = optimise(Pool(features, statistics, bounds), weights, random, trust)


def tune(
    table: PathLike,
    language_model: PathLike,
    source: PathLike,
    reference: PathLike,
    tuned: PathLike,
    history: PathLike,
    *,
    search: Search,
    tuning: Tuning,
    seed: int,
    workers: int,
    guide: Guide | None = None,
) -> None:
    """Write the weights with the best dev BLEU, and a table of every iteration's.

    An iteration is one decoding of the dev set; the first has the default weights.
    """
    iterations, nbest = tuning.iterations, tuning.nbest
    if iterations < 1 or nbest < 1:
        raise UserError(f"iterations is {iterations} and nbest is {nbest}. Both must be 1 or more.")
    model = PhraseModel(table, language_model)
    if model.unknown_share() > 0.5:
        logger.warning(
            "%s lacks most words of %s. Is it the right language?", language_model, table
        )
    pairs = list(read_parallel(source, reference))
    usable = [(s, wanted) for s, wanted in pairs if 0 < len(s) <= LONGEST_SENTENCE and wanted]
    if not usable:
        raise UserError(
            f"{source} and {reference} have no pair to tune on. Give a dev set of sentences with "
            f"1 to {LONGEST_SENTENCE} words."
        )
    costs = costs_of([words for words, _ in usable], guide)
    dev = [Pair(words, wanted, own) for (words, wanted), own in zip(usable, costs, strict=True)]
    if len(dev) < len(pairs):
        logger.warning(
            "Tuning without %d lines of %s that have a blank side or over %d words.",
            len(pairs) - len(dev),
            source,
            LONGEST_SENTENCE,
        )

    done, rows = [], []
    steps = iterate(model, dev, search, nbest, seed, workers)
    for number, step in zip(range(1, iterations + 1), steps, strict=False):
        logger.info("Iteration %d: dev BLEU %.2f, length ratio %.3f.", number, *step[1:])
        done.append(step)
        scores = {"dev_bleu": f"{step.bleu:.2f}", "length_ratio": f"{step.length_ratio:.3f}"}
        rows.append({"iteration": number, **scores})
    write_table(history, list(rows[0]), rows)
    write_weights(tuned, max(done, key=lambda step: step.bleu).weights)
