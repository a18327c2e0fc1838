"""A back-off model as an automaton that compiled code can walk, in natural logarithms.

Each n-gram has a number, and a word's number is that of its 1-gram. A state is the longest n-gram
at the end of the text so far that can still make a difference, or NOTHING.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from wordorder.smt.arpa import Arpa, Ngrams
from wordorder.smt.arrays import Array, group, locate, row_hashes
from wordorder.util.jit import inlined, kernel

NOTHING = -1
# What KenLM gives an unknown word where the model does not say, to base 10.
_IMPOSSIBLE = -100.0

_NGRAM = np.dtype(
    [
        ("probability", np.float32),
        ("ceiling", np.float32),  # the highest probability after any longer context
        ("backoff", np.float32),
        ("suffix", np.int32),
        ("state", np.int32),
        ("followers", np.uint32),  # bit k: some word that extends this is k modulo 32
    ],
    align=True,
)
_SLOT = np.dtype([("context", np.int32), ("word", np.int32), ("ngram", np.int32)], align=True)


class LanguageModel(NamedTuple):
    """The n-grams, and a hash table that leads from a context and a word to the longer n-gram."""

    ngrams: Array
    slots: Array


@inlined
def _slot(slots: Array, context: int, word: int) -> int:
    """Return the place that holds this key, or else the empty place where it belongs."""
    mixed = ((context << 32) + word) * 0x5851F42D4C957F2D
    mixed = (mixed ^ mixed >> 32) * 0x2545F4914F6CDD1D
    place = (mixed >> 32 & 0x7FFFFFFF) * len(slots) >> 31
    while slots[place].ngram != NOTHING:
        if slots[place].context == context and slots[place].word == word:
            break
        place = place + 1 if place + 1 < len(slots) else 0
    return place


@kernel
def _index(lm: LanguageModel, first: int, contexts: Array, words: Array) -> None:
    for i in range(len(words)):
        slot = lm.slots[_slot(lm.slots, contexts[i], words[i])]
        slot.context, slot.word, slot.ngram = contexts[i], words[i], first + i
        lm.ngrams[contexts[i]].followers |= 1 << (words[i] & 31)


@inlined
def extension(lm: LanguageModel, context: int, word: int) -> int:
    """Return the n-gram made of another and one more word, or NOTHING."""
    if lm.ngrams[context].followers >> (word & 31) & 1:
        return lm.slots[_slot(lm.slots, context, word)].ngram
    return NOTHING


@inlined
def advance(lm: LanguageModel, state: int, word: int) -> tuple[float, int]:
    """Return a word's log probability, and the state after it."""
    score, found = 0.0, word
    while state != NOTHING:
        longer = extension(lm, state, word)
        if longer != NOTHING:
            found = longer
            break
        score += lm.ngrams[state].backoff
        state = lm.ngrams[state].suffix
    return score + lm.ngrams[found].probability, lm.ngrams[found].state


@inlined
def walk(lm: LanguageModel, state: int, words: Array, start: int, end: int) -> tuple[float, int]:
    """Return the log probability of `words[start:end]`, and the state after them."""
    total = 0.0
    for i in range(start, end):
        score, state = advance(lm, state, words[i])
        total += score
    return total, state


@inlined
def forgetting(lm: LanguageModel, state: int) -> float:
    """Return the cost of backing off from a state all the way."""
    total = 0.0
    while state != NOTHING:
        total += lm.ngrams[state].backoff
        state = lm.ngrams[state].suffix
    return total


@inlined
def ceiling(lm: LanguageModel, context: int, words: Array, start: int, end: int) -> float:
    """Bound the log probability of `words[start:end]` after any text that ends in an n-gram.

    The bound holds if no back-off weight is above 1, as in every interpolated model.
    """
    total = 0.0
    for i in range(start, end):
        longer = extension(lm, context, words[i])
        if longer == NOTHING:
            return total + walk(lm, context, words, i, end)[0]
        total += lm.ngrams[longer].ceiling
        context = longer
    return total


def _with_parts(ngrams: Ngrams, parts: Array) -> tuple[Ngrams, Array]:
    """Add the `parts` that are missing, with no probability yet; return each part's place too."""
    known, wanted = row_hashes(ngrams.words), row_hashes(parts)
    order = np.argsort(known)
    members, groups = group(wanted)
    places = locate(known[order], wanted[members])
    missing = places < 0
    places[~missing] = order[places[~missing]]
    if added := np.count_nonzero(missing):
        places[missing] = len(known) + np.arange(added)
        ngrams = Ngrams(
            np.concatenate([ngrams.words, parts[members[missing]]]),
            np.append(ngrams.probabilities, np.full(added, np.nan, np.float32)),
            np.append(ngrams.backoffs, np.zeros(added, np.float32)),
        )
    return ngrams, places.astype(np.int32)[groups]


def _natural(logs: Array) -> Array:
    return logs.clip(min=_IMPOSSIBLE) * np.float64(math.log(10))


def build(model: Arpa) -> LanguageModel:
    """Index a model, whose words keep their numbers."""
    size, listed = len(model.vocabulary), model.orders[0]
    unigrams = Ngrams(np.arange(size)[:, None], np.full(size, _IMPOSSIBLE), np.zeros(size))
    unigrams.probabilities[listed.words[:, 0]] = listed.probabilities
    unigrams.backoffs[listed.words[:, 0]] = listed.backoffs
    orders = [unigrams, *model.orders[1:]]

    # Pruning may leave an n-gram without its prefix or suffix, and the automaton needs both.
    prefixes, suffixes = {}, {}
    for n in range(len(orders) - 1, 0, -1):
        orders[n - 1], prefixes[n] = _with_parts(orders[n - 1], orders[n].words[:, :-1])
        orders[n - 1], suffixes[n] = _with_parts(orders[n - 1], orders[n].words[:, 1:])

    starts = [0, *itertools.accumulate(len(ngrams.words) for ngrams in orders)]
    ngrams = np.zeros(starts[-1], _NGRAM)
    lm = LanguageModel(ngrams, np.full(2 * (starts[-1] - size) + 1, NOTHING, _SLOT))
    levels = np.split(ngrams, starts[1:-1])
    for level, order in zip(levels, orders, strict=True):
        level["probability"] = _natural(order.probabilities)
        level["backoff"] = _natural(order.backoffs)
    levels[0]["suffix"], levels[-1]["backoff"] = NOTHING, 0
    for n, level in enumerate(levels[1:], 1):
        contexts = prefixes.pop(n) + starts[n - 1]
        level["suffix"] = suffixes.pop(n) + starts[n - 1]
        backed_off = ngrams["backoff"][contexts] + ngrams["probability"][level["suffix"]]
        np.copyto(level["probability"], backed_off, where=np.isnan(level["probability"]))
        _index(lm, starts[n], contexts, orders[n].words[:, -1])

    for start, level in zip(starts, levels, strict=False):
        matters = (level["followers"] != 0) | (level["backoff"] != 0)
        level["state"] = ngrams["state"][level["suffix"]] if start else NOTHING
        level["state"][matters] = start + np.flatnonzero(matters)
    ngrams["ceiling"] = ngrams["probability"]
    for level in reversed(levels[1:]):
        np.maximum.at(ngrams["ceiling"], level["suffix"], level["ceiling"].copy())
    return lm
