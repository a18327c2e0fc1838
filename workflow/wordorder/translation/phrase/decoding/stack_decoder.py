"""Translate with a phrase-based model, into the best translation or an n-best list."""

import functools
import heapq
import itertools
import logging
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from wordorder.config.sections import Search
from wordorder.lm.arpa import BEGIN
from wordorder.lm.ngram import LanguageModel
from wordorder.lm.ngram_scores import SENTENCE_END, SENTENCE_START, advance, walk
from wordorder.translation.phrase.decoding.model import COPY, Entries, PhraseModel
from wordorder.translation.phrase.decoding.search import (
    Lattice,
    Options,
    Rules,
    orientation,
    search,
)
from wordorder.translation.phrase.decoding.stack import NEW_HASH, NO_ARC, mix
from wordorder.translation.phrase.features import (
    AFTER,
    BEFORE,
    DISCONTINUOUS,
    DISTORTION,
    FEATURES,
    LM,
    MONOTONE,
    ORDER,
)
from wordorder.util.arrays import Array, int64, ranges
from wordorder.util.jit import compiled, inlined, kernel
from wordorder.util.parallel import ordered_map

logger = logging.getLogger(__name__)

# As in Moses: how many paths to look at for each distinct translation that is asked for.
_PATHS_PER_TRANSLATION = 20
Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_SENTENCE_LEN = 200
# As in Moses: a hypothesis this much less likely than its stack's best is dropped.
BEAM = math.log(1e-5)
_CACHED_PHRASES = 50_000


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
            lm_score, state = walk(lm, state, options.words, target.start, target.end)
            features[number, LM] += lm_score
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


def in_pieces(sentence: Sequence[str]) -> list[Sequence[str]]:
    """Cut a sentence to lengths that the search takes. A blank one has no piece."""
    if len(sentence) > MAX_SENTENCE_LEN:
        logger.warning("Translating a line of %d words in pieces.", len(sentence))
    starts = range(0, len(sentence), MAX_SENTENCE_LEN)
    return [sentence[start : start + MAX_SENTENCE_LEN] for start in starts]


class Decoder:
    """A model under fixed weights and limits."""

    def __init__(self, model: PhraseModel, weights: Array, limits: Search) -> None:
        self.model, self.weights, self.table_limit = model, weights, limits.table_limit
        self.rules = Rules(
            limits.distortion_limit, limits.stack_size, BEAM, *weights[[DISTORTION, LM, ORDER]]
        )
        # Phrases with many entries are the common ones, and ranking them is much of the work.
        self._shortlist = functools.lru_cache(_CACHED_PHRASES)(self._best_rows)

    def _own_scores(self, entries: Entries) -> Array:
        return (entries.features[:, :BEFORE] * self.weights[:BEFORE]).sum(axis=1)

    def _estimates(self, entries: Entries) -> Array:
        """Score pairs out of context, the language model included."""
        return self._own_scores(entries) + self.weights[LM] * entries.targets["lm"]

    def _best_rows(self, first: int, count: int) -> Array:
        """Apply the table limit to one source phrase's entries."""
        estimates = self._estimates(self.model.read(np.arange(first, first + count)))
        return first + np.argsort(-estimates, kind="stable")[: self.table_limit]

    def _look_up(self, sentence: Sequence[str]) -> tuple[Entries, Array]:
        """Return a sentence's options, best first for each phrase; and counts [start, length]."""
        first, listed = self.model.table.match(sentence)
        counts = listed.clip(max=self.table_limit)
        unknown = np.flatnonzero(listed[:, 0] == 0)
        first[unknown, 0], counts[unknown, 0] = COPY, 1

        rows, ends = ranges(first.ravel(), counts.ravel()), np.cumsum(counts)
        for phrase in np.flatnonzero(listed > self.table_limit):
            best = self._shortlist(first.item(phrase), listed.item(phrase))
            rows[ends[phrase] - len(best) : ends[phrase]] = best
        entries = self.model.read(rows, [sentence[i] for i in unknown.tolist()], sentence)
        phrases = np.repeat(np.arange(counts.size), counts.ravel())
        entries = entries.select(np.lexsort((-self._estimates(entries), phrases)))
        longest = np.flatnonzero(counts.any(axis=0))[-1] + 1
        return entries, np.insert(counts[:, :longest], 0, 0, axis=1)

    def _weigh(self, entries: Entries, counts: Array, costs: Array | None) -> Options:
        turns = entries.features[:, BEFORE:] * self.weights[BEFORE:DISTORTION]
        before, after = np.split(turns, [AFTER - BEFORE], axis=1)
        if self.rules.distortion_limit == 0:
            # Only one turn is possible, so the others must not keep hypotheses apart.
            before, after = before[:, [MONOTONE] * 3], after[:, [MONOTONE] * 3]
        advance = after[:, [DISCONTINUOUS]]
        last_words, endings = np.unique(
            np.append(entries.lm_words[entries.targets["end"] - 1], BEGIN), return_inverse=True
        )
        sums = np.zeros((len(counts) + 1, len(counts) + 1))
        if costs is not None:
            sums[1:, :-1] = np.cumsum(costs, axis=0, dtype=float)
        return Options(
            first=np.cumsum(counts).reshape(counts.shape),
            targets=entries.targets,
            scores=np.ascontiguousarray(self._own_scores(entries)[:, None] + before + advance),
            after=np.ascontiguousarray(np.vstack([after - advance, np.zeros(3)])),
            refunds=-advance.ravel(),
            endings=endings,
            last_words=last_words,
            words=entries.lm_words,
            costs=sums,
            later=np.ascontiguousarray(sums[:, ::-1].cumsum(axis=1)[:, ::-1]),
        )

    def candidates(self, sentence: Sequence[str], n: int, costs: Array | None = None) -> Candidates:
        """Search a sentence of at least one word, and return up to `n` translations.

        `costs[w, u]` is paid where word w is translated in an earlier phrase than word u.
        """
        entries, counts = self._look_up(sentence)
        options = self._weigh(entries, counts, costs)
        lattice = search(self.model.lm, options, self.rules)
        return read_out(self.model.lm, entries, options, lattice, n)

    def translate(self, sentence: Sequence[str], costs: Array | None = None) -> list[str]:
        return self.model.spell(self.candidates(sentence, 1, costs).words, sentence)


def decode_all(
    decode: Callable[[Item], Result], sentences: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Map over sentences. The first is done before forking, so that workers need not compile."""
    remaining = iter(sentences)
    yield from map(decode, itertools.islice(remaining, 1))
    yield from ordered_map(decode, remaining, workers, chunk_size=10)
