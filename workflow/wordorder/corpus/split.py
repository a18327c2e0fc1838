"""Clean a corpus and draw its hold-out, in two passes that keep only hashes in memory."""

import itertools
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from wordorder.config.sections import Cleaning, Holdout, Language
from wordorder.corpus.clean import USUAL_LOSS, comparison_key, fingerprint, length_fault
from wordorder.errors import UserError
from wordorder.text.languages import token_limit
from wordorder.util.files import PathLike, read_lines, write_json, write_lines

logger = logging.getLogger(__name__)

Keys = NDArray[np.uint64]
Fates = NDArray[np.uint8]


class Fate(IntEnum):
    """What becomes of a row: the split that it joins, or the reason that it is dropped."""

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


_SPLITS = (Fate.TRAIN, Fate.DEV, Fate.TEST)
_REASONS = (Fate.EMPTY, Fate.TOO_LONG, Fate.DUPLICATE, Fate.OVERLAP)


def _read_rows(path: PathLike) -> Iterator[list[str]]:
    return (line.split("\t") for line in read_lines(path))


def _survey(
    rows: Iterable[Sequence[str]], limits: Sequence[int], deduplicate: bool
) -> tuple[Fates, Keys]:
    """Return each row's fate after cleaning, and its sides' comparison keys, row after row."""
    verdicts, fingerprints, keys = bytearray(), bytearray(), bytearray()
    for row in rows:
        fault = length_fault(row, limits)
        verdicts.append(Fate[fault.upper()] if fault else Fate.TRAIN)
        fingerprints += fingerprint("\t".join(row))
        keys += b"".join(map(comparison_key, row))
    fates = np.frombuffer(verdicts, np.uint8)
    if deduplicate:
        repeated = np.ones(len(fates), bool)
        repeated[np.unique(np.frombuffer(fingerprints, np.uint64), return_index=True)[1]] = False
        fates[repeated & (fates == Fate.TRAIN)] = Fate.DUPLICATE
    return fates, np.frombuffer(keys, np.uint64)


def _draw_order(keys: Keys, seed: int) -> NDArray[np.intp]:
    """Shuffle rows so that a sentence with ten translations comes up no sooner than one with one.

    Each row waits a random time, stretched by the number of rows that its commonest side is in.
    """
    repeats = np.ones(len(keys))
    for side in keys.T:
        ranked = np.sort(side)
        repeats = np.maximum(
            repeats, ranked.searchsorted(side, "right") - ranked.searchsorted(side)
        )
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
    fates: Fates, keys: Keys, external: Keys, holdout: Holdout, distinct: bool, seed: int
) -> None:
    """Move rows from train to test and dev, as far as there are any."""
    usable = np.flatnonzero(fates == Fate.TRAIN)
    order = usable[_draw_order(keys[usable], seed)]
    candidates = _distinct(order, keys, external) if distinct else iter(order)
    # The test set is drawn first, so that it stays the same when the dev set is resized.
    for split, size in ((Fate.TEST, holdout.test), (Fate.DEV, holdout.dev)):
        for _, row in zip(range(size), candidates, strict=False):
            fates[row] = split


def _overlapping(fates: Fates, keys: Keys, external: Keys) -> NDArray[np.bool_]:
    """Mark the training rows of which a side is a dev or test sentence."""
    held_out = np.append(keys[(fates == Fate.DEV) | (fates == Fate.TEST)], external)
    return (fates == Fate.TRAIN) & np.isin(keys, held_out).any(axis=1)


def _too_small(name: str, holdout: Holdout, read: int, usable: int) -> UserError:
    return UserError(
        f"The corpus '{name}' is too small for a hold-out of {holdout.dev + holdout.test:,} "
        f"lines ({holdout.dev:,} dev and {holdout.test:,} test): it has {read:,} lines, "
        f"{usable:,} after cleaning, and some must be left for training. "
        "Make `holdout:` smaller, or add text."
    )


def _warn_of_loss(name: str, counts: Mapping[Fate, int], limits: Sequence[int]) -> None:
    limit = " or ".join(map(str, dict.fromkeys(limits)))
    causes = {
        Fate.EMPTY: "with a blank side (check the files and `columns:`)",
        Fate.TOO_LONG: f"of over {limit} tokens (raise `text.max_tokens`)",
        Fate.DUPLICATE: "that repeat a line (see `text.deduplicate`)",
        Fate.OVERLAP: "that share a sentence with dev or test (see `text.remove_overlap`)",
    }
    reasons = sorted(filter(counts.get, _REASONS), key=counts.__getitem__, reverse=True)
    lost, read = sum(counts[reason] for reason in reasons), sum(counts.values())
    listing = "; ".join(f"{counts[reason]:,} {causes[reason]}" for reason in reasons)
    logger.warning(f"{name}: cleaning dropped {lost / read:.0%} of {read:,} lines: {listing}.")


def _size(file: PathLike | None, sides: int) -> dict[str, object]:
    sentences, tokens = 0, [0] * sides
    for row in _read_rows(file) if file else ():
        sentences, tokens = (
            sentences + 1,
            [n + len(s.split()) for n, s in zip(tokens, row, strict=True)],
        )
    return {"sentences": sentences, "tokens": tokens}


def _write_stand_in(external: PathLike, limits: Sequence[int], split: PathLike) -> None:
    """Let an external set serve as a part of the hold-out, as far as its rows can be aligned."""
    rows = list(_read_rows(external))
    fit = [row for row in rows if not length_fault(row, limits)]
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

    `dev` and `test` are the user's external sets. One serves where the hold-out
    has 0. `stats` accounts for every row.
    """
    limits = [token_limit(language, cleaning.max_tokens) for language in languages]
    fates, keys = _survey(_read_rows(train), limits, cleaning.deduplicate)
    if not len(fates):
        raise _too_small(name, holdout, 0, 0)
    keys = keys.reshape(len(fates), -1)

    sides = (side for file in (dev, test) if file for row in _read_rows(file) for side in row)
    external_keys = np.frombuffer(b"".join(map(comparison_key, sides)), np.uint64)
    _hold_out(fates, keys, external_keys, holdout, cleaning.remove_overlap, seed)
    overlapping = _overlapping(fates, keys, external_keys)
    if cleaning.remove_overlap:
        fates[overlapping] = Fate.OVERLAP
    counts = {fate: int(np.count_nonzero(fates == fate)) for fate in Fate}
    kept = sum(counts[split] for split in _SPLITS)
    # A hold-out that fell short has used up or ruled out every row, so this covers it too.
    if not counts[Fate.TRAIN]:
        raise _too_small(name, holdout, len(fates), kept)

    files = {"external-dev": dev, "external-test": test}
    for fate, path in zip(_SPLITS, splits, strict=True):
        if (given := files.get(f"external-{fate.label}")) and not getattr(holdout, fate.label):
            _write_stand_in(given, limits, path)
        else:
            write_lines(path, itertools.compress(read_lines(train), (fates == fate).tolist()))
    dropped = {reason.label: counts[reason] for reason in _REASONS}
    logger.info("%s: kept %d of %d lines; dropped %s", name, kept, len(fates), dropped)
    if kept < (1 - USUAL_LOSS) * len(fates):
        _warn_of_loss(name, counts, limits)
    named = dict(zip((fate.label for fate in _SPLITS), splits, strict=True)) | files
    summary = {"read": len(fates), "kept": kept, "dropped": dropped}
    summary["overlap_kept"] = 0 if cleaning.remove_overlap else int(overlapping.sum())
    write_json(stats, summary | {"splits": {n: _size(f, len(limits)) for n, f in named.items()}})
