"""Walk a packed language model in compiled code.

Numba compiles a function again for each type of argument, and takes each plain constant for a type
of its own. So a state is always passed as an int64, and a word as an int32.
"""

from wordorder.lm.arpa import BEGIN, END
from wordorder.lm.ngram import NOTHING, LanguageModel, hash_slot
from wordorder.util.arrays import Array, int32, int64
from wordorder.util.jit import inlined

NO_CONTEXT, SENTENCE_START, SENTENCE_END = int64(NOTHING), int64(BEGIN), int32(END)

_hash_slot = inlined(hash_slot)


@inlined
def extension(lm: LanguageModel, context: int, word: int) -> int:
    """Return the n-gram made of another and one more word, or NOTHING."""
    if not (lm.ngrams[context].followers >> (word & 31)) & 1:
        return NOTHING
    slots = lm.slots
    place = _hash_slot(context, word, len(slots))
    while slots[place].ngram != NOTHING:
        if slots[place].context == context and slots[place].word == word:
            break
        place = place + 1 if place + 1 < len(slots) else 0
    return slots[place].ngram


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
    return score + lm.ngrams[found].probability, int64(lm.ngrams[found].state)


@inlined
def walk(lm: LanguageModel, state: int, words: Array, start: int, end: int) -> tuple[float, int]:
    """Return the log probability of `words[start:end]`, and the state after them."""
    total = 0.0
    for i in range(start, end):
        score, state = advance(lm, state, words[i])
        total += score
    return total, state


@inlined
def full_backoff(lm: LanguageModel, state: int) -> float:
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
