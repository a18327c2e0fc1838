"""A back-off model as an automaton that compiled code can walk, in natural logarithms.

Each n-gram has a number, and a word's number is that of its 1-gram. A state is the longest n-gram
at the end of the text so far that can affect the next word's score, or NOTHING.
"""

import logging
import math
from typing import Any, NamedTuple

import numpy as np

from wordorder.errors import UserError
from wordorder.lm.arpa import Ngrams, open_arpa
from wordorder.util.arrays import Array, Store, WordIndex, append, creating, write_word_index
from wordorder.util.files import PathLike

logger = logging.getLogger(__name__)

NOTHING = -1
# KenLM's log10 probability of an unknown word, if the model has none.
_IMPOSSIBLE = -100.0
_KIND = "language model"
_MAX_NGRAMS = 2_000_000_000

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


def hash_slot(context: Any, word: Any, slots: int) -> Any:
    """Return where the search for a key starts. It serves arrays of int64, and compiled code."""
    mixed = ((context << 32) + word) * 0x5851F42D4C957F2D
    mixed = (mixed ^ (mixed >> 32)) * 0x2545F4914F6CDD1D
    return (((mixed >> 32) & 0x7FFFFFFF) * slots) >> 31


def _natural(logs: Array) -> Array:
    return logs.clip(min=_IMPOSSIBLE) * np.float64(math.log(10))


class _Builder:
    """Takes n-grams in blocks, lower orders first, with little memory beyond the result."""

    def __init__(self, words: int, longer: int) -> None:
        self.ngrams = np.zeros(words + longer, _NGRAM)
        self.ngrams["probability"][:words] = _IMPOSSIBLE * math.log(10)
        self.ngrams["suffix"][:words] = NOTHING
        self.slots = np.full(2 * longer + 1, NOTHING, _SLOT)
        self.count = words
        self.blocks = [(1, 0, words)]  # each one's order, start and end

    def _probe(self, contexts: Array, words: Array) -> Array:
        """Return the slot that holds each key, or else the empty slot where it belongs."""
        places = hash_slot(contexts.astype(np.int64), words, len(self.slots))
        waiting = np.arange(len(places))
        while len(waiting):
            slots = self.slots.take(places[waiting])
            other = (slots["context"] != contexts[waiting]) | (slots["word"] != words[waiting])
            waiting = waiting[other & (slots["ngram"] != NOTHING)]
            places[waiting] = (places[waiting] + 1) % len(self.slots)
        return places

    def _insert(self, keys: Array) -> None:
        while len(keys):
            # Where several keys want one slot, the first gets it and the others look again.
            wanted = self._probe(keys["context"], keys["word"])
            places, winners = np.unique(wanted, return_index=True)
            self.slots[places] = keys[winners]
            keys = np.delete(keys, winners)

    def _make_room(self, end: int) -> None:
        """Grow to hold n-grams up to number `end`, which only a pruned model can need."""
        if end > len(self.ngrams):
            self.ngrams.resize(end, refcheck=False)
        if (longer := end - self.blocks[0][2]) > 0.7 * len(self.slots):
            keys = self.slots[self.slots["ngram"] != NOTHING]
            self.slots = np.full(2 * longer + 1, NOTHING, _SLOT)
            self._insert(keys)

    def _numbers(self, rows: Array) -> Array:
        """Find n-grams. Pruning may have left some out, and the automaton needs them added."""
        if rows.shape[1] == 1:
            return rows[:, 0]
        contexts = self._numbers(rows[:, :-1])
        numbers = self.slots["ngram"][self._probe(contexts, rows[:, -1])]
        if (numbers == NOTHING).any():
            missing = np.unique(rows[numbers == NOTHING], axis=0)
            self.add(Ngrams(missing, np.full(len(missing), np.nan), np.zeros(len(missing))))
            return self._numbers(rows)
        return numbers

    def add(self, block: Ngrams) -> None:
        """Add n-grams. One whose probability is NaN gets what backing off would give it."""
        rows, probabilities, backoffs = block.words, *map(_natural, block[1:])
        if rows.shape[1] == 1:
            self.ngrams["probability"][rows[:, 0]] = probabilities
            self.ngrams["backoff"][rows[:, 0]] = backoffs
            return
        contexts, suffixes = self._numbers(rows[:, :-1]), self._numbers(rows[:, 1:])
        start, self.count = self.count, self.count + len(rows)
        self._make_room(self.count)
        self.blocks.append((rows.shape[1], start, self.count))

        ngrams, new, words = self.ngrams, self.ngrams[start : self.count], rows[:, -1]
        backed_off = ngrams["backoff"][contexts] + ngrams["probability"][suffixes]
        new["probability"] = np.where(np.isnan(probabilities), backed_off, probabilities)
        new["backoff"], new["suffix"] = backoffs, suffixes
        np.bitwise_or.at(ngrams["followers"], contexts, 1 << (words & 31).astype(np.uint32))
        keys = np.empty(len(rows), _SLOT)
        keys["context"], keys["word"], keys["ngram"] = contexts, words, np.arange(start, self.count)
        self._insert(keys)

    def finish(self, top_order: int) -> LanguageModel:
        """Work out the states from the shortest n-grams up, and the ceilings from the longest."""
        ngrams, blocks = self.ngrams, sorted(self.blocks)
        for order, start, end in blocks:
            block = ngrams[start:end]
            if order == top_order:
                block["backoff"] = 0
            matters = (block["followers"] != 0) | (block["backoff"] != 0)
            block["state"] = ngrams["state"][block["suffix"]] if order > 1 else NOTHING
            block["state"][matters] = start + np.flatnonzero(matters)
            block["ceiling"] = block["probability"]
        for _, start, end in reversed(blocks[1:]):
            block = ngrams[start:end]
            np.maximum.at(ngrams["ceiling"], block["suffix"].copy(), block["ceiling"].copy())
        return LanguageModel(ngrams, self.slots)


def pack_language_model(arpa: PathLike, folder: PathLike) -> None:
    """Turn an ARPA file of any order, pruned or not, into a folder that opens at once."""
    with open_arpa(arpa) as reader:
        if sum(reader.sizes) > _MAX_NGRAMS:
            raise UserError(
                f"{arpa} has {sum(reader.sizes):,} n-grams, and the limit is {_MAX_NGRAMS:,}. "
                "Prune the model, as with lmplz's option `--prune 0 0 1`."
            )
        # The 1-grams must all be read before the vocabulary's size is known.
        unigrams = list(reader.blocks(1))
        builder = _Builder(len(reader.vocabulary), sum(reader.sizes[1:]))
        for order in range(1, len(reader.sizes) + 1):
            for block in unigrams if order == 1 else reader.blocks(order):
                builder.add(block)
    lm = builder.finish(len(reader.sizes))
    with creating(folder, _KIND) as output:
        write_word_index(output, "words", list(reader.vocabulary))
        append(output, "ngrams", lm.ngrams)
        append(output, "slots", lm.slots)
    logger.info("Packed %d n-grams.", len(lm.ngrams))


def open_language_model(folder: PathLike) -> tuple[LanguageModel, WordIndex]:
    """Map a packed model and its escaped words, among which 0 stands for any unknown one."""
    store = Store(folder, _KIND)
    lm = LanguageModel(store.array("ngrams", _NGRAM), store.array("slots", _SLOT))
    return lm, WordIndex(store, "words")
