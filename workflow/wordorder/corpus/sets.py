"""A dev or test set's raw text, and how much of it the training text has."""

from collections.abc import Iterator, Sequence
from itertools import chain

from wordorder.corpus.clean import comparison_key
from wordorder.util.files import PathLike, read_lines, read_together, write_json, write_lines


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
