"""The model of `fast_align -d -o -v` (Dyer, Chahuneau and Smith, 2013), in both directions.

This code gives the original program's links. That program runs instead if a setting names it.

Word j of m comes from word i of n with a weight of exp(-tension * |i/n - j/m|), counting from 1.
On either side of the diagonal these weights are a geometric series.

Each generated word comes from one given word, or from none. Instead of looking a table up for each
pair of words, EM goes through the corpus one given word at a time, with that word's row of the
table spread out over the vocabulary.
"""

import logging
import math
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordorder.align.directional import Numbered, both_ways, direction_of
from wordorder.align.links import Link, Pair
from wordorder.config.sections import Alignment
from wordorder.errors import UserError
from wordorder.util.arrays import Array
from wordorder.util.files import read_lines, write_lines
from wordorder.util.jit import inlined, kernel

logger = logging.getLogger(__name__)

INITIAL_TENSION = 4.0
_MIN_TENSION, _MAX_TENSION = 0.1, 14.0
_STEPS, _STEP_SIZE = 8, 20.0
_UNBOUNDED = 1 << 30
# The original program reports five iterations, but its last one only decodes.
ITERATIONS = 4
_NULL_PRIOR = 0.08
"""The prior probability that a word aligns to NULL."""
_DIRICHLET = 0.01
_SUM, _LEARN, _CHOOSE = range(3)
_HINT = "Name a working fast_align program in the config, or none to use the built-in aligner."


@inlined
def distance(i: int, n: int, j: int, m: int) -> float:
    return abs(i / n - j / m)


@kernel
def _series(first: float, gap: float, count: int, tension: float) -> tuple[float, float]:
    """Sum the weights of evenly spaced distances, and the weights times the distances."""
    ratio, beyond = math.exp(-tension * gap), math.exp(-tension * gap * count)
    plain = (1 - beyond) / (1 - ratio)
    by_rank = (ratio * plain - count * beyond) / (1 - ratio)
    scale = math.exp(-tension * first)
    return scale * plain, scale * (first * plain + gap * by_rank)


@kernel
def sums(n: int, j: int, m: int, tension: float) -> tuple[float, float]:
    """Sum the weights of all n places that word j may come from, and their weighted distances."""
    below = j * n // m
    above = n - below if below <= n else _UNBOUNDED
    left = _series(distance(below, n, j, m), 1 / n, below, tension)
    right = _series(distance(below + 1, n, j, m), 1 / n, above, tension)
    return left[0] + right[0], left[1] + right[1]


@kernel
def _expected_distance(shapes: Array, counts: Array, tension: float) -> float:
    total = 0.0
    for k in range(len(counts)):
        n, m = shapes[k, 0], shapes[k, 1]
        for j in range(1, m + 1):
            # The original program exchanges the lengths in the divisor. So do we, to get its links.
            total += counts[k] * sums(n, j, m, tension)[1] / sums(m, j, n, tension)[0]
    return total


def fit_tension(tension: float, observed: float, given: Array, generated: Array) -> float:
    """Move the tension towards where the prior expects the `observed` sum of distances.

    `given` and `generated` are the lengths of each pair's two sentences.
    """
    keys, counts = np.unique((given << 32) | generated, return_counts=True)
    shapes, words = np.column_stack(np.divmod(keys, 1 << 32)), generated.sum()
    for _ in range(_STEPS):
        excess = (_expected_distance(shapes, counts, tension) - observed) / words
        tension = min(max(tension + _STEP_SIZE * excess, _MIN_TENSION), _MAX_TENSION)
    return tension


class _Occurrences(NamedTuple):
    """Where each given word occurs. Word 0 is NULL, which has position 0 in every sentence."""

    starts: Array  # each word's first index in the two arrays below
    sentences: Array
    positions: Array
    lengths: Array  # of each given sentence


class _Table(NamedTuple):
    """p(generated word | given word), for the words that ever share a pair of sentences."""

    starts: Array  # each given word's first index in the two arrays below
    partners: Array
    probabilities: Array


class _Buffers(NamedTuple):
    # For each word of the generated text:
    weights: Array  # of all its links, or of the best
    origins: Array
    # For each word of its vocabulary, and the given word at hand:
    probabilities: Array
    counts: Array


@kernel
def _fill(places: _Occurrences, given: Numbered, free: Array) -> None:
    for sentence in range(len(places.lengths)):
        for i in range(places.lengths[sentence] + 1):
            word = given.words[given.starts[sentence] + i - 1] + 1 if i else 0
            places.sentences[free[word]], places.positions[free[word]] = sentence, i
            free[word] += 1


def _index(given: Numbered) -> _Occurrences:
    starts = np.append(0, np.append(given.sentences, np.bincount(given.words)).cumsum())
    sentences, positions = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.int16)
    places = _Occurrences(starts, sentences, positions, np.diff(given.starts))
    _fill(places, given, starts.copy())
    return places


@kernel
def _list_partners(
    places: _Occurrences, generated: Numbered, table: _Table, last_met: Array
) -> int:
    """Count the table's entries, and store as many as the table has room for."""
    count = 0
    for word in range(len(places.starts) - 1):
        for place in range(places.starts[word], places.starts[word + 1]):
            sentence = places.sentences[place]
            for token in range(generated.starts[sentence], generated.starts[sentence + 1]):
                other = generated.words[token]
                if last_met[other] != word:
                    last_met[other] = word
                    if count < len(table.partners):
                        table.partners[count] = other
                    count += 1
        table.starts[word + 1] = count
    return count


def _uniform_table(places: _Occurrences, generated: Numbered, vocabulary: int) -> _Table:
    entries = 0
    for _ in range(2):  # The first pass only counts the entries.
        table = _Table(np.zeros_like(places.starts), np.empty(entries, np.int32), np.ones(entries))
        entries = _list_partners(places, generated, table, np.full(vocabulary, -1, np.int32))
    return table


@inlined
def _digamma(x: float) -> float:
    """Use the recurrence until x is large enough for the asymptotic series."""
    steps = 0.0
    while x < 10:
        steps += 1 / x
        x += 1
    y = 1 / (x * x)
    return math.log(x) - 0.5 / x - y * (1 / 12 - y * (1 / 120 - y * (1 / 252 - y / 240))) - steps


@kernel
def _estimate(partners: Array, counts: Array, probabilities: Array) -> None:
    """Turn a word's counts into its probabilities by variational Bayes, and clear them."""
    total = 0.0
    for other in partners:
        total += counts[other] + _DIRICHLET
    divisor = _digamma(total)
    for k in range(len(partners)):
        probabilities[k] = math.exp(_digamma(counts[partners[k]] + _DIRICHLET) - divisor)
        counts[partners[k]] = 0


@inlined
def _prior(i: int, n: int, j: int, m: int, tension: float) -> float:
    """Weigh a link, up to a factor that all of word j's links share."""
    if i:
        return math.exp(-tension * distance(i, n, j, m))
    return _NULL_PRIOR / (1 - _NULL_PRIOR) * sums(n, j, m, tension)[0]


@kernel
def _sweep(
    task: int,
    places: _Occurrences,
    generated: Numbered,
    table: _Table,
    tension: float,
    buffers: _Buffers,
) -> float:
    """Weigh every possible link, for one of three tasks.

    _SUM adds up each generated word's links. _LEARN takes those sums, renews the table and returns
    the links' summed distance. _CHOOSE finds the origin of each word's best link.
    """
    weights, origins, probabilities, counts = buffers
    observed = 0.0
    for word in range(len(places.starts) - 1):
        first, last = table.starts[word], table.starts[word + 1]
        for k in range(first, last):
            probabilities[table.partners[k]] = table.probabilities[k]
        for place in range(places.starts[word], places.starts[word + 1]):
            sentence, i = places.sentences[place], places.positions[place]
            start, end = generated.starts[sentence], generated.starts[sentence + 1]
            n, m = places.lengths[sentence], end - start
            for token in range(start, end):
                j, other = token - start + 1, generated.words[token]
                weight = probabilities[other] * _prior(i, n, j, m, tension)
                if task == _SUM:
                    weights[token] += weight
                elif task == _LEARN:
                    share = weight / weights[token]
                    counts[other] += share
                    # As in the original, this distance is that of the word before.
                    observed += share * distance(i, n, j - 1, m) if i else 0.0
                elif weight > weights[token] or (weight == weights[token] and i < origins[token]):
                    weights[token], origins[token] = weight, i
        if task == _LEARN:
            _estimate(table.partners[first:last], counts, table.probabilities[first:last])
    return observed


def fast_align(given: Numbered, generated: Numbered) -> Iterator[list[int]]:
    """Yield, for each generated sentence, the position that each word comes from; 0 is none."""
    tokens, vocabulary = len(generated.words), generated.words.max() + 1
    places, tension = _index(given), INITIAL_TENSION
    table = _uniform_table(places, generated, vocabulary)
    buffers = _Buffers(np.zeros(tokens), np.zeros(tokens, np.int16), *np.zeros((2, vocabulary)))
    for iteration in range(1, ITERATIONS + 1):
        logger.info(f"Aligning {given.sentences:,} pairs: iteration {iteration} of {ITERATIONS}")
        _sweep(_SUM, places, generated, table, tension, buffers)
        observed = _sweep(_LEARN, places, generated, table, tension, buffers)
        buffers.weights.fill(0)
        if iteration > 1:
            tension = fit_tension(tension, observed, places.lengths, np.diff(generated.starts))
    _sweep(_CHOOSE, places, generated, table, tension, buffers)
    return Numbered(buffers.origins, generated.starts).rows()


def run_program(binary: str, source: Numbered, target: Numbered, reverse: bool) -> Iterator[str]:
    """Yield each pair's line of links."""
    with tempfile.TemporaryDirectory(prefix="wordorder-align-") as scratch:
        bitext, links, pairs = Path(scratch, "bitext"), Path(scratch, "links"), source.sentences
        write_lines(bitext, map(" ||| ".join, zip(source.lines(), target.lines(), strict=True)))
        logger.info(f"Aligning {pairs:,} pairs with {binary}")
        with links.open("wb") as file:
            try:
                run = subprocess.run(
                    [binary, "-i", str(bitext), "-d", "-o", "-v", *(["-r"] if reverse else [])],
                    stdout=file,
                    stderr=subprocess.PIPE,
                    env=os.environ | {"OMP_NUM_THREADS": "1"},
                    errors="replace",
                )
            except OSError as error:
                raise UserError(f"Cannot run {binary}: {error.strerror}. {_HINT}") from None
        if run.returncode:
            stderr = "".join(f"\n{line}" for line in run.stderr.splitlines()[-5:])
            raise UserError(f"{binary} failed with status {run.returncode}. {_HINT}{stderr}")
        if (written := sum(1 for _ in read_lines(links))) != pairs:
            raise UserError(
                f"{binary} wrote {written:,} lines for {pairs:,} sentence pairs. {_HINT}"
            )
        yield from read_lines(links)


def align(pairs: Iterable[Pair], settings: Alignment, workers: int) -> Iterator[list[Link]]:
    program = settings.binary and partial(run_program, settings.binary)
    return both_ways(program or partial(direction_of, fast_align), pairs, workers)
