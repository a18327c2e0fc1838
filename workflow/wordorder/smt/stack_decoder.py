"""Translate with a phrase-based model."""

import itertools
import logging
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from wordorder.config.sections import Search
from wordorder.errors import UserError
from wordorder.smt.arpa import BEGIN
from wordorder.smt.arrays import Array, best_of_groups
from wordorder.smt.features import (
    AFTER,
    BEFORE,
    DISCONTINUOUS,
    DISTORTION,
    LM,
    MONOTONE,
)
from wordorder.smt.model import Entries, Model
from wordorder.smt.nbest import Candidates, read_out
from wordorder.smt.search import Options, Rules, search
from wordorder.util.parallel import ordered_map

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")

LONGEST_SENTENCE = 200
# The translated words beyond the first gap are the bits of one integer.
_WIDEST_JUMP = 60
# As in Moses: a hypothesis this much less likely than its stack's best is dropped.
BEAM = math.log(1e-5)


def _check(limits: Search) -> None:
    if not 0 <= limits.distortion_limit <= _WIDEST_JUMP:
        raise UserError(
            f"distortion_limit is {limits.distortion_limit}. Choose from 0 to {_WIDEST_JUMP}."
        )
    for name in ("stack_size", "table_limit"):
        if getattr(limits, name) < 1:
            raise UserError(f"{name} is {getattr(limits, name)}. Choose 1 or more.")


class Translation(NamedTuple):
    words: list[str]
    features: Array
    score: float


class Decoder:
    """A model under fixed weights and limits."""

    def __init__(self, model: Model, weights: Array, limits: Search) -> None:
        _check(limits)
        self.model, self.weights, self.table_limit = model, weights, limits.table_limit
        self.rules = Rules(
            limits.distortion_limit, limits.stack_size, BEAM, weights[DISTORTION], weights[LM]
        )

    def _shortlist(self, entries: Entries) -> tuple[Entries, Array]:
        """Apply the table limit; return what stays, and the scores that need no context."""
        own = (entries.features[:, :BEFORE] * self.weights[:BEFORE]).sum(axis=1)
        merit = own + self.weights[LM] * entries.targets["lm"]
        starts, ends = entries.spans.T
        kept = best_of_groups(starts * (ends.max() + 1) + ends, merit, self.table_limit)
        return entries.select(kept), own[kept]

    def _weigh(self, entries: Entries, own: Array) -> Options:
        starts, ends = entries.spans.T
        counts = np.zeros((ends.max(), (ends - starts).max() + 1), np.int64)
        np.add.at(counts, (starts, ends - starts), 1)
        turns = entries.features[:, BEFORE:] * self.weights[BEFORE:DISTORTION]
        before, after = np.split(turns, [AFTER - BEFORE], axis=1)
        if self.rules.distortion_limit == 0:
            # Only one turn is possible, so the others must not keep hypotheses apart.
            before, after = before[:, [MONOTONE] * 3], after[:, [MONOTONE] * 3]
        advance = after[:, [DISCONTINUOUS]]
        last_words, endings = np.unique(
            np.append(entries.lm_words[entries.targets["end"] - 1], BEGIN), return_inverse=True
        )
        return Options(
            first=np.cumsum(counts).reshape(counts.shape),
            targets=entries.targets,
            scores=np.ascontiguousarray(own[:, None] + before + advance),
            after=np.ascontiguousarray(np.vstack([after - advance, np.zeros(3)])),
            refunds=-advance.ravel(),
            endings=endings,
            last_words=last_words,
            words=entries.lm_words,
        )

    def candidates(self, sentence: Sequence[str], n: int) -> Candidates:
        """Search a sentence of at least one word, and return up to `n` translations."""
        entries, own = self._shortlist(self.model.entries(sentence))
        options = self._weigh(entries, own)
        lattice = search(self.model.lm, options, self.rules)
        return read_out(self.model.lm, entries, options, lattice, n)

    def nbest(self, sentence: Sequence[str], n: int) -> list[Translation]:
        """Return up to `n` distinct translations, best first."""
        words, lengths, features = self.candidates(sentence, n)
        spelt = iter(self.model.spell(words, sentence))
        return [
            Translation(list(itertools.islice(spelt, length)), row, float(row @ self.weights))
            for length, row in zip(lengths, features, strict=True)
        ]

    def translate(self, sentence: Sequence[str]) -> list[str]:
        """Return the best translation of a sentence of any length."""
        if len(sentence) > LONGEST_SENTENCE:
            logger.warning("Translating a line of %d words in pieces.", len(sentence))
        starts = range(0, len(sentence), LONGEST_SENTENCE)
        pieces = (sentence[start : start + LONGEST_SENTENCE] for start in starts)
        return [word for piece in pieces for word in self.nbest(piece, 1)[0].words]


def decode_all(
    decode: Callable[[Item], Result], sentences: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Map over sentences. The first is done before forking, so that workers need not compile."""
    remaining = iter(sentences)
    yield from map(decode, itertools.islice(remaining, 1))
    yield from ordered_map(decode, remaining, workers, chunk_size=10)
