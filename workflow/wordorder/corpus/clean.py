"""Find the rows that are unfit for training, and those that repeat a dev or test sentence."""

import hashlib
import logging
import operator
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import regex

from wordorder.config.sections import Language
from wordorder.text.truecase import Truecaser
from wordorder.util.files import PathLike, read_lines, read_together, write_json, write_lines

logger = logging.getLogger(__name__)

KEY_BYTES = 8
TOLERATED_LOSS = 0.1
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


def drop_reason(row: Sequence[str], limits: Sequence[int]) -> str | None:
    """Return `empty` or `too_long` if that holds for a side of the row, and otherwise None."""
    lengths = [len(side.split()) for side in row]
    if min(lengths) == 0:
        return "empty"
    return "too_long" if any(map(operator.gt, lengths, limits)) else None


class OverlapFilter:
    """Counts the rows that have a held-out sentence, and leaves them out if asked to `remove`."""

    def __init__(self, held_out: Iterable[str], remove: bool) -> None:
        self._keys, self._remove = set(map(comparison_key, held_out)), remove
        self.read = self.overlap = 0

    def __call__(self, row: Sequence[str]) -> bool:
        overlaps = bool(self._keys) and not self._keys.isdisjoint(map(comparison_key, row))
        self.read, self.overlap = self.read + 1, self.overlap + overlaps
        return not (overlaps and self._remove)

    def counts(self, empty: int = 0) -> dict[str, Any]:
        """Return the counts for a stats file. `empty` rows were dropped before this filter."""
        removed = self.overlap * self._remove
        counts = {"read": self.read + empty, "kept": self.read - removed}
        dropped = {"empty": empty, "overlap": removed}
        return counts | {"dropped": dropped, "overlap_kept": self.overlap - removed}


def write_raw_rows(
    raw: Sequence[PathLike],
    tokenised: Sequence[PathLike],
    splits: Sequence[PathLike],
    raw_splits: Sequence[PathLike],
) -> None:
    """Write the hold-out's rows, `splits[1:]`, as they were before tokenising."""
    wanted = [list(read_lines(split)) for split in splits[1:]]
    originals = dict.fromkeys((row for rows in wanted for row in rows), "")
    for original, row in chain.from_iterable(map(read_together, raw, tokenised)):
        if originals.get(row) == "":
            originals[row] = original
    for rows, output in zip(wanted, raw_splits, strict=True):
        write_lines(output, map(originals.__getitem__, rows))


def write_column(raw: PathLike, column: int, raw_text: PathLike) -> None:
    write_lines(raw_text, (row.split("\t")[column] for row in read_lines(raw)))


def _keys(row: str) -> Iterator[bytes]:
    return map(comparison_key, filter(None, row.split("\t")))


def count_overlap(rows: PathLike, train: PathLike, stats: PathLike) -> None:
    """Count the rows of which a side is in the training text, whatever its case and punctuation."""
    sentences = [set(_keys(row)) for row in read_lines(rows)]
    unseen = set().union(*sentences)
    for row in read_lines(train):
        unseen.difference_update(_keys(row))
    seen, count = sum(not keys <= unseen for keys in sentences), len(sentences)
    write_json(stats, {"read": count, "kept": count, "dropped": {}, "in_training": seen})


def clean_monolingual(
    tokenised: PathLike,
    truecaser: PathLike,
    held_out: Sequence[PathLike],
    *,
    language: Language,
    text: PathLike,
    stats: PathLike,
    remove_overlap: bool,
) -> None:
    """Truecase a text without its blank lines and the dev and test sentences, and count them."""
    truecase = Truecaser.load(truecaser, language)
    keep = OverlapFilter(chain.from_iterable(map(read_lines, held_out)), remove_overlap)
    kept = (line for line in read_lines(tokenised) if line and keep([line]))
    write_lines(text, (" ".join(truecase(line.split())) for line in kept))
    write_json(stats, keep.counts(empty=sum(not line for line in read_lines(tokenised))))
    if remove_overlap and keep.overlap > TOLERATED_LOSS * keep.read:
        logger.warning(
            f"{language.code}: cleaning dropped {keep.overlap:,} of {keep.read:,} lines as dev or "
            "test sentences (see `text.remove_overlap`)."
        )
