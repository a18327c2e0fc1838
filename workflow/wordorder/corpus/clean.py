"""Find the rows that are unfit for training, and those that repeat a dev or test sentence."""

import hashlib
import logging
import operator
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import regex

from wordorder.config.sections import Language
from wordorder.text.truecase import Truecaser
from wordorder.util.files import (
    PathLike,
    read_lines,
    read_together,
    write_json,
    write_lines,
    write_tokens,
)

logger = logging.getLogger(__name__)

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


def write_raw_rows(
    raw: Sequence[PathLike],
    tokenised: Sequence[PathLike],
    splits: Sequence[PathLike],
    raw_splits: Sequence[PathLike],
) -> None:
    """Write each split's rows as they were in the first of the files that has them."""
    wanted = [list(read_lines(split)) for split in splits]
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
    """Truecase a text, less its blank lines and the dev and test sentences, and count them."""
    counts = Counter({"read": 0, "empty": 0, "overlap": 0})
    truecase = Truecaser.load(truecaser, language)

    def rows() -> Iterator[list[str]]:
        for line in read_lines(tokenised):
            counts.update(["read"] if line else ["read", "empty"])
            if line:
                yield [line]

    sentences = (line for path in held_out for line in read_lines(path))
    kept = without_overlap(rows(), sentences, counts, remove_overlap)
    write_tokens(text, (truecase(line.split()) for (line,) in kept))
    read, overlap_kept = counts.pop("read"), 0 if remove_overlap else counts.pop("overlap")
    logger.info("Of %d lines, dropped %s", read, dict(counts))
    if counts["overlap"] > USUAL_LOSS * read:
        logger.warning(
            "%s: cleaning dropped %s lines as dev or test sentences (see `text.remove_overlap`).",
            *(language.code, f"{counts['overlap']:,} of {read:,}"),
        )
    summary = {"read": read, "kept": read - counts.total(), "dropped": counts}
    write_json(stats, summary | {"overlap_kept": overlap_kept})
