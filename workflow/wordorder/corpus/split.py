"""Clean a corpus and draw its hold-out, in two passes that keep only hashes in memory."""

import itertools
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from wordorder.config.sections import Cleaning, Holdout, Language
from wordorder.corpus.clean import TOLERATED_LOSS, comparison_key, drop_reason, fingerprint
from wordorder.errors import UserError
from wordorder.text.languages import token_limit
from wordorder.util.files import PathLike, read_lines, write_json, write_lines

logger = logging.getLogger(__name__)

Keys = NDArray[np.uint64]
Statuses = NDArray[np.uint8]


class Status(IntEnum):
    """The split that a row joins, or the reason why it is dropped."""

    TRAIN = 0
    DEV = 1
    TEST = 2
    EMPTY = 3
    TOO_LONG = 4
    DUPLICATE = 5
    OVERLAP = 6

    @property
    def label(self) -> str:
        return self.name.lower()


_SPLITS = (Status.TRAIN, Status.DEV, Status.TEST)
_REASONS = (Status.EMPTY, Status.TOO_LONG, Status.DUPLICATE, Status.OVERLAP)


def _read_rows(path: PathLike) -> Iterator[list[str]]:
    return (line.split("\t") for line in read_lines(path))


def _clean(
    rows: Iterable[Sequence[str]], limits: Sequence[int], deduplicate: bool
) -> tuple[Statuses, Keys]:
    """Return each row's status after cleaning, and the comparison keys of all rows' sides."""
    cleaned, fingerprints, keys = bytearray(), bytearray(), bytearray()
    for row in rows:
        reason = drop_reason(row, limits)
        cleaned.append(Status[reason.upper()] if reason else Status.TRAIN)
        fingerprints += fingerprint("\t".join(row))
        keys += b"".join(map(comparison_key, row))
    statuses = np.frombuffer(cleaned, np.uint8)
    if deduplicate:
        repeated = np.ones(len(statuses), bool)
        repeated[np.unique(np.frombuffer(fingerprints, np.uint64), return_index=True)[1]] = False
        statuses[repeated & (statuses == Status.TRAIN)] = Status.DUPLICATE
    return statuses, np.frombuffer(keys, np.uint64)


def _draw_order(keys: Keys, seed: int) -> NDArray[np.intp]:
    """Shuffle rows so that a sentence with ten translations comes up no sooner than one with one.

    Rows sort by an exponential draw, scaled by how many rows share the row's commoner sentence.
    """
    repeats = np.ones(len(keys))
    for side in keys.T:
        ranked = np.sort(side)
        copies = ranked.searchsorted(side, "right") - ranked.searchsorted(side)
        repeats = np.maximum(repeats, copies)
    waits = np.random.default_rng(seed).exponential(repeats)
    return np.argsort(waits, kind="stable")


def _distinct(rows: Iterable[np.intp], keys: Keys, external: Keys) -> Iterator[np.intp]:
    """Yield the rows that share no sentence with an earlier one, or with the external sets."""
    taken = set(external.tolist())
    for row in rows:
        if taken.isdisjoint(sentences := keys[row].tolist()):
            taken.update(sentences)
            yield row


def _hold_out(
    statuses: Statuses, keys: Keys, external: Keys, holdout: Holdout, distinct: bool, seed: int
) -> None:
    """Move rows from train to test and dev, as far as there are any."""
    usable = np.flatnonzero(statuses == Status.TRAIN)
    order = usable[_draw_order(keys[usable], seed)]
    candidates = _distinct(order, keys, external) if distinct else iter(order)
    # The test set is drawn first, so that it stays the same when the dev set is resized.
    for split, size in ((Status.TEST, holdout.test), (Status.DEV, holdout.dev)):
        for _, row in zip(range(size), candidates, strict=False):
            statuses[row] = split


def _overlapping(statuses: Statuses, keys: Keys, external: Keys) -> NDArray[np.bool_]:
    """Mark the training rows of which a side is a dev or test sentence."""
    held_out = np.append(keys[(statuses == Status.DEV) | (statuses == Status.TEST)], external)
    return (statuses == Status.TRAIN) & np.isin(keys, held_out).any(axis=1)


def _too_small(name: str, holdout: Holdout, read: int, usable: int) -> UserError:
    return UserError(
        f"The corpus '{name}' is too small for a hold-out of {holdout.dev + holdout.test:,} "
        f"lines ({holdout.dev:,} dev and {holdout.test:,} test): it has {read:,} lines, "
        f"{usable:,} after cleaning, and some must be left for training. "
        "Make `holdout:` smaller, or add text."
    )


def _warn_of_loss(name: str, counts: Mapping[Status, int], limits: Sequence[int]) -> None:
    limit = " or ".join(map(str, dict.fromkeys(limits)))
    causes = {
        Status.EMPTY: "with a blank side (check the files and `columns:`)",
        Status.TOO_LONG: f"of over {limit} tokens (raise `text.max_tokens`)",
        Status.DUPLICATE: "that repeat a line (see `text.deduplicate`)",
        Status.OVERLAP: "that share a sentence with dev or test (see `text.remove_overlap`)",
    }
    reasons = sorted(filter(counts.get, _REASONS), key=counts.__getitem__, reverse=True)
    lost, read = sum(counts[reason] for reason in reasons), sum(counts.values())
    listing = "; ".join(f"{counts[reason]:,} {causes[reason]}" for reason in reasons)
    logger.warning(f"{name}: cleaning dropped {lost / read:.0%} of {read:,} lines: {listing}.")


def _size(file: PathLike | None, sides: int) -> dict[str, object]:
    sentences, tokens = 0, [0] * sides
    for row in _read_rows(file) if file else ():
        sentences += 1
        tokens = [n + len(side.split()) for n, side in zip(tokens, row, strict=True)]
    return {"sentences": sentences, "tokens": tokens}


def _write_external_split(external: PathLike, limits: Sequence[int], split: PathLike) -> None:
    """Use an external dev or test set as a split, without its blank and overlong rows."""
    rows = list(_read_rows(external))
    fit = [row for row in rows if not drop_reason(row, limits)]
    if not fit:
        raise UserError(f"Every line of {external} is blank or too long. Raise `holdout:` above 0.")
    if unfit := len(rows) - len(fit):
        logger.warning(f"{split} leaves out {unfit:,} blank or too long lines of its external set.")
    write_lines(split, map("\t".join, fit))


def split_corpus(
    train: PathLike,
    dev: PathLike | None,
    test: PathLike | None,
    splits: Sequence[PathLike],
    stats: PathLike,
    *,
    name: str,
    holdout: Holdout,
    cleaning: Cleaning,
    languages: Sequence[Language],
    seed: int,
) -> None:
    """Divide a tokenised rows file into `splits` (train, dev, test), each in the corpus's order.

    `dev` and `test` are the user's external sets, which replace a hold-out split of size 0.
    `stats` counts the rows that are kept, and those dropped for each reason.
    """
    limits = [token_limit(language, cleaning.max_tokens) for language in languages]
    statuses, keys = _clean(_read_rows(train), limits, cleaning.deduplicate)
    if not len(statuses):
        raise _too_small(name, holdout, 0, 0)
    keys = keys.reshape(len(statuses), -1)

    sides = (side for file in (dev, test) if file for row in _read_rows(file) for side in row)
    external_keys = np.frombuffer(b"".join(map(comparison_key, sides)), np.uint64)
    _hold_out(statuses, keys, external_keys, holdout, cleaning.remove_overlap, seed)
    overlapping = _overlapping(statuses, keys, external_keys)
    if cleaning.remove_overlap:
        statuses[overlapping] = Status.OVERLAP
    counts = {status: int(np.count_nonzero(statuses == status)) for status in Status}
    kept = sum(counts[split] for split in _SPLITS)
    # This also catches a hold-out that is too small, since that leaves no training rows.
    if not counts[Status.TRAIN]:
        raise _too_small(name, holdout, len(statuses), kept)

    files = {"external-dev": dev, "external-test": test}
    for status, path in zip(_SPLITS, splits, strict=True):
        if (given := files.get(f"external-{status.label}")) and not getattr(holdout, status.label):
            _write_external_split(given, limits, path)
        else:
            write_lines(path, itertools.compress(read_lines(train), (statuses == status).tolist()))
    dropped = {reason.label: counts[reason] for reason in _REASONS}
    logger.info("%s: kept %d of %d lines; dropped %s", name, kept, len(statuses), dropped)
    if kept < (1 - TOLERATED_LOSS) * len(statuses):
        _warn_of_loss(name, counts, limits)
    named = dict(zip((status.label for status in _SPLITS), splits, strict=True)) | files
    summary = {"read": len(statuses), "kept": kept, "dropped": dropped}
    summary["overlap_kept"] = 0 if cleaning.remove_overlap else int(overlapping.sum())
    write_json(stats, summary | {"splits": {n: _size(f, len(limits)) for n, f in named.items()}})
