"""Which rows are unfit for training, and when two sentences count as the same."""

import hashlib
import operator
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import regex

KEY_BYTES = 8
USUAL_LOSS = 0.1
"""The share of lines that cleaning may drop without a warning."""

# Marks stay: in Indic scripts they are the vowels.
_IGNORED = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


def fingerprint(text: str) -> bytes:
    """Return a hash short enough to keep for every row, and long enough to tell millions apart."""
    return hashlib.blake2b(text.encode(), digest_size=KEY_BYTES).digest()


def comparison_key(sentence: str) -> bytes:
    """Return a hash that ignores case, spacing and punctuation, unless there is nothing else."""
    squeezed = unicodedata.normalize("NFC", "".join(sentence.casefold().split()))
    return fingerprint(_IGNORED.sub("", squeezed) or squeezed)


def length_fault(row: Sequence[str], limits: Sequence[int]) -> str | None:
    """Return `empty` or `too_long` if a tokenised side is, for its limit, and otherwise None."""
    lengths = [len(side.split()) for side in row]
    if min(lengths) == 0:
        return "empty"
    return "too_long" if any(map(operator.gt, lengths, limits)) else None


def without_overlap(
    rows: Iterable[Sequence[str]], held_out: Iterable[str], found: Counter[str], remove: bool = True
) -> Iterator[Sequence[str]]:
    """Count the rows of which a side is a held-out sentence as `overlap`, and `remove` them."""
    keys = set(map(comparison_key, held_out))
    for row in rows:
        overlaps = bool(keys) and not keys.isdisjoint(map(comparison_key, row))
        if overlaps:
            found["overlap"] += 1
        if not (overlaps and remove):
            yield row
