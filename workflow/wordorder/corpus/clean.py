"""Which rows are unfit for training, and when two sentences count as the same."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import regex

KEY_BYTES = 8

# Marks stay: in Indic scripts they are the vowels.
_IGNORED = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


def fingerprint(text: str) -> bytes:
    """Return a hash short enough to keep for every row, and long enough to tell millions apart."""
    return hashlib.blake2b(text.encode(), digest_size=KEY_BYTES).digest()


def comparison_key(sentence: str) -> bytes:
    """Return a hash that ignores case, spacing and punctuation, unless there is nothing else."""
    squeezed = unicodedata.normalize("NFC", "".join(sentence.casefold().split()))
    return fingerprint(_IGNORED.sub("", squeezed) or squeezed)


def length_fault(row: Sequence[str], max_tokens: int) -> str | None:
    """Return `empty` or `too_long` if a tokenised side is, and otherwise None."""
    lengths = [len(side.split()) for side in row]
    if min(lengths) == 0:
        return "empty"
    return "too_long" if max(lengths) > max_tokens else None


def without_overlap(
    rows: Iterable[Sequence[str]], held_out: Iterable[str], dropped: Counter[str]
) -> Iterator[Sequence[str]]:
    """Yield the rows of which no side is a held-out sentence, and count the rest as `overlap`."""
    keys = set(map(comparison_key, held_out))
    for row in rows:
        if keys.isdisjoint(map(comparison_key, row)):
            yield row
        else:
            dropped["overlap"] += 1
