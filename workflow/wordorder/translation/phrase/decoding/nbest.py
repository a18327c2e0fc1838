"""Read the best distinct translations, with their features, out of a finished search."""

import heapq
from typing import NamedTuple

import numpy as np

from wordorder.lm.ngram import LanguageModel
from wordorder.lm.ngram_scores import SENTENCE_END, SENTENCE_START, advance, walk
from wordorder.translation.phrase.decoding.model import Entries
from wordorder.translation.phrase.decoding.search import Lattice, Options, orientation
from wordorder.translation.phrase.decoding.stack import NEW_HASH, NO_ARC, mix
from wordorder.translation.phrase.features import AFTER, BEFORE, DISTORTION, FEATURES, LM, ORDER
from wordorder.util.arrays import Array, int64, ranges
from wordorder.util.jit import compiled, inlined, kernel

# As in Moses: how many paths to look at for each distinct translation that is asked for.
_PATHS_PER_TRANSLATION = 20


class Candidates(NamedTuple):
    """Distinct translations, best first: their words' numbers end to end, lengths and features."""

    words: Array
    lengths: Array
    features: Array


@compiled
def _best_paths(lattice: Lattice, targets: Array, words: Array, paths: Array, chosen: Array) -> int:
    """Write paths into `paths`, best first, until `chosen` lists enough with distinct words.

    A path is a row of arcs from the sentence's end backwards, then NO_ARC. Each but the best to a
    complete hypothesis is an earlier path with one arc changed for the next worse, and the best
    arcs from there on. Returns how many were chosen.
    """
    hypotheses, arcs, complete = lattice
    # A waiting path is (minus its score, the path that it leaves, at what depth, by which arc).
    waiting = [(-last.score, 0, 0, int64(last.arc)) for last in complete]
    seen, count = np.empty(len(chosen), np.int64), 0
    for number in range(len(paths)):
        if not waiting or count == len(chosen):
            break
        cost, parent, fork, arc = heapq.heappop(waiting)
        depth, signature = 0, NEW_HASH
        step = int64(paths[parent, 0]) if fork else arc
        while step != NO_ARC:
            paths[number, depth] = step
            way = arcs[step]
            if depth >= fork and way.worse != NO_ARC:
                loss = way.score - arcs[way.worse].score
                heapq.heappush(waiting, (cost + loss, number, depth, int64(way.worse)))
            for i in range(targets[way.option].end - 1, targets[way.option].start - 1, -1):
                signature = mix(signature, int64(words[i]))
            depth += 1
            if depth < fork:
                step = paths[parent, depth]
            else:
                step = arc if depth == fork else hypotheses[way.previous].arc
        paths[number, depth] = NO_ARC

        new = True
        for i in range(count):
            new &= seen[i] != signature
        if new:
            seen[count], chosen[count] = signature, number
            count += 1
    return count


@inlined
def _block(later: Array, start: int, end: int, first: int, stop: int) -> float:
    """Add up what the words from `start` to `end` pay for going before `first` to `stop`."""
    return (later[end, first] - later[start, first]) - (later[end, stop] - later[start, stop])


@kernel
def _describe(
    lm: LanguageModel,
    options: Options,
    option_features: Array,
    spans: Array,
    arcs: Array,
    paths: Array,
    features: Array,
    steps: Array,
) -> None:
    """Add up each path's unweighted features, and list its options in the output's order."""
    for number in range(len(paths)):
        depth = 0
        while paths[number, depth] != NO_ARC:
            depth += 1
        state, last = SENTENCE_START, 0
        last_start = last_end = int64(0)
        for step in range(depth):
            steps[number, step] = o = arcs[paths[number, depth - 1 - step]].option
            start, end, target = spans[o, 0], spans[o, 1], options.targets[o]
            for feature in range(BEFORE):
                features[number, feature] += option_features[o, feature]
            turn = orientation(last_start, last_end, start, end)
            features[number, BEFORE + turn] += option_features[o, BEFORE + turn]
            if step:
                features[number, AFTER + turn] += option_features[last, AFTER + turn]
            features[number, DISTORTION] -= abs(start - last_end)
            for later in range(depth - 1 - step):
                other = arcs[paths[number, later]].option
                first, stop = spans[other, 0], spans[other, 1]
                features[number, ORDER] -= _block(options.later, start, end, first, stop)
            fluency, state = walk(lm, state, options.words, target.start, target.end)
            features[number, LM] += fluency
            last, last_start, last_end = o, start, end
        features[number, LM] += advance(lm, state, SENTENCE_END)[0]


def read_out(
    lm: LanguageModel, entries: Entries, options: Options, lattice: Lattice, n: int
) -> Candidates:
    """Return up to `n` translations. `entries` has a row for each option."""
    (size, width), targets = options.first.shape, options.targets
    paths = np.empty((n * _PATHS_PER_TRANSLATION, size + 1), np.int32)
    chosen = np.empty(n, np.int64)
    paths = paths[chosen[: _best_paths(lattice, targets, entries.words, paths, chosen)]]

    cells = np.searchsorted(options.first.ravel(), np.arange(len(targets)), side="right")
    starts, lengths = np.divmod(cells, width)
    spans = np.column_stack([starts, starts + lengths])
    features, steps = np.zeros((len(paths), FEATURES)), np.full((len(paths), size), -1)
    _describe(lm, options, entries.features, spans, lattice.arcs, paths, features, steps)

    widths = np.where(steps >= 0, (targets["end"] - targets["start"])[steps], 0)
    words = entries.words[ranges(targets["start"][steps].ravel(), widths.ravel())]
    return Candidates(words, widths.sum(axis=1), features)
