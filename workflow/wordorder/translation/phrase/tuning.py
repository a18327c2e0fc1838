"""Tune a system's weights for BLEU on a dev set, by turns of decoding and MERT.

Plain MERT overfits a small dev set, and moves to weights that its n-best lists do not cover. So
steps are bounded, and the result is the mean of several searches on resampled dev sets. The lists
lack the bad translations that the distortion, language model and order weights have pruned. So
those weights may fall by only a share in each round, and never below 0.
"""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wordorder.config.sections import Search, Tuning
from wordorder.errors import UserError
from wordorder.metrics.registry import bleu
from wordorder.translation.phrase.decoding.model import PhraseModel
from wordorder.translation.phrase.decoding.stack_decoder import (
    MAX_SENTENCE_LEN,
    Decoder,
    decode_all,
)
from wordorder.translation.phrase.engine import Guide
from wordorder.translation.phrase.features import (
    DISTORTION,
    FEATURES,
    LM,
    ORDER,
    UNKNOWN_WORDS,
    WORDS,
    default_weights,
    write_weights,
)
from wordorder.util.arrays import Array, group, row_hashes
from wordorder.util.files import PathLike, read_parallel, write_table
from wordorder.util.jit import compiled

logger = logging.getLogger(__name__)

# BLEU's statistics: both lengths, then the matched and the proposed n-grams of each order.
_ORDERS = 4
_MATCHED, _PROPOSED, STATISTICS = 2, 6, 10

_SEARCHES = 4
_ROUNDS = 2
# The longest step, as a share of how far the scores of competing translations lie apart.
_REACH = 0.5
_RIDGE = 0.05
_PRUNING_WEIGHTS = [DISTORTION, LM, ORDER]
# The share of each of those weights that one round of optimising must leave.
_MIN_SHARE = 0.25
# A loss of this share of the best BLEU so far is more than the search's noise.
_SETBACK = 0.03


class Pool(NamedTuple):
    """Translations of a dev set. Sentence i has the rows from `bounds[i]` to `bounds[i + 1]`."""

    features: Array
    statistics: Array
    bounds: Array


@compiled
def count_matches(words: Array, lengths: Array, reference: Array, statistics: Array) -> None:
    """Write BLEU's statistics for translations laid end to end, far faster than sacrebleu could."""
    used = np.empty(len(reference), np.int64)
    origin, turn = 0, 0
    for j in range(len(reference)):
        used[j] = turn
    for row in range(len(lengths)):
        statistics[row, 0], statistics[row, 1] = lengths[row], len(reference)
        for n in range(_ORDERS):
            turn, matched = turn + 1, 0
            for i in range(origin, origin + lengths[row] - n):
                for j in range(len(reference) - n):
                    k = 0
                    while k <= n and words[i + k] == reference[j + k]:
                        k += 1
                    if k > n and used[j] != turn:
                        used[j] = turn
                        matched += 1
                        break
            statistics[row, _MATCHED + n] = matched
            statistics[row, _PROPOSED + n] = max(lengths[row] - n, 0)
        origin += lengths[row]


@compiled
def _upper_envelope(
    scores: Array, slopes: Array, bounds: Array, sentences: Array, low: float, high: float
) -> list[tuple[float, int, int]]:
    """Follow `scores + step * slopes` from `low` to `high`, and list each change of winner.

    A change is the step, the old winner's row (-1 at the start) and the new one's.
    """
    changes = []
    for sentence in sentences:
        rows = range(bounds[sentence], bounds[sentence + 1])
        step, old, winner = low, -1, bounds[sentence]
        for row in rows:
            if scores[row] + step * slopes[row] > scores[winner] + step * slopes[winner]:
                winner = row
        while winner != old:
            changes.append((step, old, winner))
            step, old = high, winner
            for row in rows:
                lead, gain = scores[old] - scores[row], slopes[row] - slopes[old]
                if (gain > 0) & (lead < step * gain):
                    step, winner = lead / gain, row
    return changes


def line_search(
    pool: Pool, scores: Array, slopes: Array, sentences: Array, low: float, high: float
) -> float:
    """Return the step from `low` to `high` with the best BLEU on these sentences, or else 0."""
    changes = np.array(_upper_envelope(scores, slopes, pool.bounds, sentences, low, high))
    steps, old, new = changes[np.argsort(changes[:, 0], kind="stable")].T
    gained, lost = pool.statistics[new.astype(int)], pool.statistics[old.astype(int)]
    sums = np.cumsum(gained - lost * (old >= 0)[:, None], axis=0, dtype=float)
    ends = np.append(steps[1:], high)
    # A sliver between changes that all but coincide is an accident of rounding.
    values = np.where(ends - steps > 1e-6 * (high - low), bleu(sums), -1)
    best, here = values.argmax(), np.searchsorted(steps, 0, side="right") - 1
    return (steps[best] + ends[best]) / 2 if values[best] > values[here] else 0.0


def _project(pool: Pool, weights: Array) -> Array:
    return np.einsum("ij,j->i", pool.features, weights.astype(np.float32)).astype(float)


def _covariance(pool: Pool) -> Array:
    """Return how the features vary together among translations of one sentence."""
    sizes = np.diff(pool.bounds)
    means = np.add.reduceat(pool.features, pool.bounds[:-1], dtype=float) / sizes[:, None]
    centred = pool.features - np.repeat(means, sizes, axis=0)
    # The cost of copying a word stays fixed, as in Moses.
    centred[:, UNKNOWN_WORDS] = 0
    return np.einsum("ij,ik->jk", centred, centred) / len(centred)


def _step_bounds(slack: Array, direction: Array, reach: float) -> tuple[float, float]:
    """Return the lowest and the highest step within `reach` that take no `slack` below 0."""
    rising, falling = direction > 0, direction < 0
    slack = slack.clip(min=0)
    return (
        np.max(-slack[rising] / direction[rising], initial=-reach),
        np.min(-slack[falling] / direction[falling], initial=reach),
    )


def _climb(
    pool: Pool, start: Array, axes: Array, reach: float, random: np.random.Generator
) -> Array:
    """Search along random rotations of the axes, on a resample of the sentences."""
    sentences = random.integers(len(pool.bounds) - 1, size=len(pool.bounds) - 1)
    weights, scores = start.copy(), _project(pool, start)
    for _ in range(_ROUNDS):
        rotation = np.linalg.qr(random.normal(size=(len(axes), len(axes)))).Q
        for direction in rotation @ axes:
            slopes = _project(pool, direction)
            slack = (weights - _MIN_SHARE * start)[_PRUNING_WEIGHTS]
            low, high = _step_bounds(slack, direction[_PRUNING_WEIGHTS], reach)
            step = line_search(pool, scores, slopes, sentences, low, high)
            weights += step * direction
            scores += step * slopes
    return weights


def optimise(pool: Pool, start: Array, random: np.random.Generator, trust: float = 1) -> Array:
    """Return better weights. They keep the overall size, on which the beam threshold depends.

    A `trust` below 1 shortens the steps.
    """
    covariance = _covariance(pool)
    variances, score_variance = covariance.diagonal(), start @ covariance @ start
    if score_variance < 1e-9:
        return start
    spread, free = np.sqrt(score_variance), np.flatnonzero(variances > 1e-12)

    # Features rise and fall together, mostly with length. Along these axes they do not, and a
    # step of 1 moves the scores of competing translations apart by about 1.
    damped = (covariance + _RIDGE * np.diag(variances))[np.ix_(free, free)]
    axes = np.linalg.inv(np.linalg.cholesky(damped)) @ np.eye(len(start))[free]
    found = [_climb(pool, start, axes, trust * _REACH * spread, random) for _ in range(_SEARCHES)]
    weights = np.mean(found, axis=0)

    # A mean of good weights need not give the right length, so set that last, on all sentences.
    if WORDS in free:
        slopes, everything = pool.features[:, WORDS].astype(float), np.arange(len(pool.bounds) - 1)
        reach = spread / np.sqrt(variances[WORDS])
        weights[WORDS] += line_search(
            pool, _project(pool, weights), slopes, everything, -reach, reach
        )
    weights[free] *= np.abs(start[free]).sum() / np.abs(weights[free]).sum()
    return weights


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
    model = PhraseModel(table, language_model)
    if model.unknown_share() > 0.5:
        logger.warning(f"{language_model} lacks most words of {table}. Is it the right language?")
    pairs = list(read_parallel(source, reference))
    usable = [(s, wanted) for s, wanted in pairs if 0 < len(s) <= MAX_SENTENCE_LEN and wanted]
    if not usable:
        raise UserError(
            f"{source} and {reference} have no pair to tune on. Give a dev set of sentences with "
            f"1 to {MAX_SENTENCE_LEN} words."
        )
    costs = guide.costs([words for words, _ in usable]) if guide else [None] * len(usable)
    dev = [Pair(words, wanted, own) for (words, wanted), own in zip(usable, costs, strict=True)]
    if len(dev) < len(pairs):
        logger.warning(
            f"Tuning without {len(pairs) - len(dev)} lines of {source} that have a blank side or "
            f"over {MAX_SENTENCE_LEN} words."
        )

    done, rows = [], []
    steps = iterate(model, dev, search, tuning.nbest, seed, workers)
    for number, step in zip(range(1, tuning.iterations + 1), steps, strict=False):
        logger.info("Iteration %d: dev BLEU %.2f, length ratio %.3f.", number, *step[1:])
        done.append(step)
        scores = {"dev_bleu": f"{step.bleu:.2f}", "length_ratio": f"{step.length_ratio:.3f}"}
        rows.append({"iteration": number, **scores})
    write_table(history, list(rows[0]), rows)
    write_weights(tuned, max(done, key=lambda step: step.bleu).weights)
