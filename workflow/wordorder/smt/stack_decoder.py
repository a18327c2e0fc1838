"""Translate with a phrase-based model."""

import itertools
import logging
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from wordorder.errors import UserError
from wordorder.smt.arpa import BEGIN
from wordorder.smt.arrays import Array, best_of_groups, ranges
from wordorder.smt.features import (
    AFTER,
    BEFORE,
    DISCONTINUOUS,
    DISTORTION,
    LM,
    MONOTONE,
    read_weights,
)
from wordorder.smt.model import Model, check_packed, load_model
from wordorder.smt.nbest import Candidates, read_out
from wordorder.smt.search import Options, Rules, search
from wordorder.util.files import PathLike, read_tokens, write_tokens
from wordorder.util.parallel import ordered_map

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")

LONGEST_SENTENCE = 200
# The translated words beyond the first gap are the bits of one integer.
_WIDEST_JUMP = 60


@dataclass(frozen=True)
class SearchSettings:
    """Limits on the search, with Moses' defaults."""

    distortion_limit: int = 6
    stack_size: int = 200
    table_limit: int = 20
    beam_threshold: float = 1e-5

    def __post_init__(self) -> None:
        if not 0 <= self.distortion_limit <= _WIDEST_JUMP:
            raise UserError(
                f"distortion_limit is {self.distortion_limit}. Choose from 0 to {_WIDEST_JUMP}."
            )
        for name in ("stack_size", "table_limit"):
            if getattr(self, name) < 1:
                raise UserError(f"{name} is {getattr(self, name)}. Choose 1 or more.")
        if not 0 <= self.beam_threshold <= 1:
            raise UserError(f"beam_threshold is {self.beam_threshold}. Choose from 0 to 1.")


MOSES_SETTINGS = SearchSettings()


class Translation(NamedTuple):
    words: list[str]
    features: Array
    score: float


class Decoder:
    """A model under fixed weights and limits, for the sentences that it was made for."""

    def __init__(
        self, model: Model, weights: Array, settings: SearchSettings = MOSES_SETTINGS
    ) -> None:
        self.model, self.weights = model, weights
        beam = math.log(settings.beam_threshold) if settings.beam_threshold else -math.inf
        self.rules = Rules(
            settings.distortion_limit, settings.stack_size, beam, weights[DISTORTION], weights[LM]
        )
        # The table limit ranks by what a pair scores out of context, the language model included.
        own = (model.features[:, :BEFORE] * weights[:BEFORE]).sum(axis=1)
        merit = own + weights[LM] * model.targets["lm"]
        self.entries = best_of_groups(model.entry_sources, merit, settings.table_limit)
        self.own = own[self.entries]
        counts = np.bincount(model.entry_sources[self.entries])
        places = zip((np.cumsum(counts) - counts).tolist(), counts.tolist(), strict=True)
        self.phrases = dict(zip(model.source_phrases, places, strict=True))
        longest = max((phrase.count(" ") + 1 for phrase in self.phrases), default=1)
        self.longest_phrase = min(longest, _WIDEST_JUMP)

    def _look_up(self, sentence: Sequence[str]) -> tuple[Array, Array]:
        """Return the places of a sentence's options, and their counts by start and length."""
        if strangers := [word for word in sentence if word not in self.phrases]:
            raise UserError(f"The model was not made for any sentence with '{strangers[0]}'.")
        found: Array = np.zeros((len(sentence), self.longest_phrase + 1, 2), np.int64)
        for start in range(len(sentence)):
            for length in range(1, min(self.longest_phrase, len(sentence) - start) + 1):
                if place := self.phrases.get(" ".join(sentence[start : start + length])):
                    found[start, length] = place
        found = found[:, : np.flatnonzero(found.any(axis=(0, 2)))[-1] + 1]
        return ranges(found[..., 0].ravel(), found[..., 1].ravel()), found[..., 1]

    def _weigh(self, places: Array, counts: Array) -> Options:
        model, entries = self.model, self.entries[places]
        turns = model.features[entries, BEFORE:] * self.weights[BEFORE:DISTORTION]
        before, after = np.split(turns, [AFTER - BEFORE], axis=1)
        if self.rules.distortion_limit == 0:
            # Only one turn is possible, so the others must not keep hypotheses apart.
            before, after = before[:, [MONOTONE] * 3], after[:, [MONOTONE] * 3]
        advance = after[:, [DISCONTINUOUS]]
        targets = model.targets[entries]
        last_words, endings = np.unique(
            np.append(model.lm_words[targets["end"] - 1], BEGIN), return_inverse=True
        )
        return Options(
            first=np.cumsum(counts).reshape(counts.shape),
            targets=targets,
            scores=np.ascontiguousarray(self.own[places, None] + before + advance),
            after=np.ascontiguousarray(np.vstack([after - advance, np.zeros(3)])),
            refunds=-advance.ravel(),
            endings=endings,
            last_words=last_words,
            words=model.lm_words,
        )

    def candidates(self, sentence: Sequence[str], n: int) -> Candidates:
        """Search a sentence of at least one word, and return up to `n` translations."""
        places, counts = self._look_up(sentence)
        options = self._weigh(places, counts)
        lattice = search(self.model.lm, options, self.rules)
        return read_out(self.model, self.entries[places], options, lattice, n)

    def nbest(self, sentence: Sequence[str], n: int) -> list[Translation]:
        """Return up to `n` distinct translations, best first."""
        words, lengths, features = self.candidates(sentence, n)
        spelt = map(self.model.vocabulary.__getitem__, words)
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


def translate(
    model: PathLike,
    weights: PathLike,
    source: PathLike,
    output: PathLike,
    *,
    settings: SearchSettings = MOSES_SETTINGS,
    workers: int = 1,
) -> None:
    """Translate a text, line for line, with a model that was packed for it."""
    decoder = Decoder(load_model(model), read_weights(weights), settings)
    check_packed(decoder.model, source)
    write_tokens(output, decode_all(decoder.translate, read_tokens(source), workers))
