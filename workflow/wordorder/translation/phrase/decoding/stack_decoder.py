"""Translate with a phrase-based model."""

import functools
import itertools
import logging
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from wordorder.config.sections import Search
from wordorder.errors import UserError
from wordorder.lm.arpa import BEGIN
from wordorder.translation.phrase.decoding.model import COPY, Entries, PhraseModel
from wordorder.translation.phrase.decoding.nbest import Candidates, read_out
from wordorder.translation.phrase.decoding.search import Options, Rules, search
from wordorder.translation.phrase.features import (
    AFTER,
    BEFORE,
    DISCONTINUOUS,
    DISTORTION,
    LM,
    MONOTONE,
    ORDER,
)
from wordorder.util.arrays import Array, ranges
from wordorder.util.parallel import ordered_map

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")

LONGEST_SENTENCE = 200
# The translated words beyond the first gap are the bits of one integer.
_WIDEST_JUMP = 60
# As in Moses: a hypothesis this much less likely than its stack's best is dropped.
BEAM = math.log(1e-5)
_CACHED_PHRASES = 50_000


def _check(limits: Search) -> None:
    if not 0 <= limits.distortion_limit <= _WIDEST_JUMP:
        raise UserError(
            f"distortion_limit is {limits.distortion_limit}. Choose from 0 to {_WIDEST_JUMP}."
        )
    for name in ("stack_size", "table_limit"):
        if getattr(limits, name) < 1:
            raise UserError(f"{name} is {getattr(limits, name)}. Choose 1 or more.")


def in_pieces(sentence: Sequence[str]) -> list[Sequence[str]]:
    """Cut a sentence to lengths that the search takes. A blank one has no piece."""
    if len(sentence) > LONGEST_SENTENCE:
        logger.warning("Translating a line of %d words in pieces.", len(sentence))
    starts = range(0, len(sentence), LONGEST_SENTENCE)
    return [sentence[start : start + LONGEST_SENTENCE] for start in starts]


class Translation(NamedTuple):
    words: list[str]
    features: Array
    score: float


class Decoder:
    """A model under fixed weights and limits."""

    def __init__(self, model: PhraseModel, weights: Array, limits: Search) -> None:
        _check(limits)
        self.model, self.weights, self.table_limit = model, weights, limits.table_limit
        self.rules = Rules(
            limits.distortion_limit, limits.stack_size, BEAM, *weights[[DISTORTION, LM, ORDER]]
        )
        # Phrases with many entries are the common ones, and ranking them is much of the work.
        self._shortlist = functools.lru_cache(_CACHED_PHRASES)(self._best_rows)

    def _own_scores(self, entries: Entries) -> Array:
        return (entries.features[:, :BEFORE] * self.weights[:BEFORE]).sum(axis=1)

    def _merits(self, entries: Entries) -> Array:
        """Score pairs out of context, the language model included."""
        return self._own_scores(entries) + self.weights[LM] * entries.targets["lm"]

    def _best_rows(self, first: int, count: int) -> Array:
        """Apply the table limit to one source phrase's entries."""
        merits = self._merits(self.model.read(np.arange(first, first + count)))
        return first + np.argsort(-merits, kind="stable")[: self.table_limit]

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
        entries = entries.select(np.lexsort((-self._merits(entries), phrases)))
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

    def nbest(
        self, sentence: Sequence[str], n: int, costs: Array | None = None
    ) -> list[Translation]:
        """Return up to `n` distinct translations, best first."""
        words, lengths, features = self.candidates(sentence, n, costs)
        spelt = iter(self.model.spell(words, sentence))
        return [
            Translation(list(itertools.islice(spelt, length)), row, float(row @ self.weights))
            for length, row in zip(lengths, features, strict=True)
        ]


def decode_all(
    decode: Callable[[Item], Result], sentences: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Map over sentences. The first is done before forking, so that workers need not compile."""
    remaining = iter(sentences)
    yield from map(decode, itertools.islice(remaining, 1))
    yield from ordered_map(decode, remaining, workers, chunk_size=10)
