"""Write Moses' phrase table and msd-bidirectional-fe table, for the phrases that some text needs.

The corpus is read once, a shard at a time. What it yields goes to bins on disk, chosen by target
phrase, so that each bin holds all that is needed to score its pairs.
"""

import functools
import logging
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from wordorder.align.links import read_aligned
from wordorder.errors import UserError
from wordorder.smt.arrays import Array, Vocabulary, best_of_groups, group, row_hashes, windows
from wordorder.smt.bitext import NO_WORD, shards
from wordorder.smt.escaping import escape
from wordorder.smt.extraction import LONGEST_PHRASE, OCCURRENCE, extract
from wordorder.smt.lexical import read_lexical_table
from wordorder.smt.phrase_scores import ENTRY, POSITIONS, score
from wordorder.util.files import PathLike, read_tokens, writing
from wordorder.util.parallel import ordered_map

logger = logging.getLogger(__name__)

_BIN_BITS = 6
_BINS = 1 << _BIN_BITS
_SMOOTHING = 0.5
_BLOCK = 50_000


def _needed_phrases(paths: Sequence[PathLike], vocabulary: Vocabulary, max_length: int) -> Array:
    """Return the texts' distinct phrases as padded rows, sorted by hash."""
    lines = (line for path in paths for line in read_tokens(path))
    words = np.array([vocabulary[word] for line in lines for word in [*line, NO_WORD]], np.int32)
    starts = np.repeat(np.arange(len(words)), max_length)
    lengths = np.tile(np.arange(1, max_length + 1), len(words))
    rows = windows(words, starts, lengths, LONGEST_PHRASE)
    rows = rows[np.count_nonzero(rows, axis=1) == lengths]
    return rows[group(row_hashes(rows))[0]]


def _spill(items: Array, hashes: Array, folder: Path, kind: str) -> None:
    bins = (hashes >> np.uint64(64 - _BIN_BITS)).astype(np.uint8)
    parts = np.split(items[np.argsort(bins, kind="stable")], np.bincount(bins).cumsum())
    for number, part in enumerate(parts[:-1]):
        with open(folder / f"{number}.{kind}", "ab") as file:
            file.write(part.tobytes())


def _gather(folder: Path, number: int, kind: str, dtype: np.dtype) -> Array:
    path = folder / f"{number}.{kind}"
    return np.fromfile(path, dtype) if path.exists() else np.empty(0, dtype)


def _merge(bins: Iterable[Array], phrases: int, limit: int | None) -> tuple[Array, Array]:
    """Return each source phrase's best entries, and the source phrases' counts over all entries."""

    def best(parts: list[Array]) -> Array:
        entries = np.concatenate(parts)
        # The product of the four scores, less the source phrase's count, which rivals share.
        merit = entries["source_weight"] * entries["target_weight"] * entries["count"] ** 2
        return entries[best_of_groups(entries["source"], merit / entries["target_count"], limit)]

    counts = np.zeros(phrases, np.int64)
    parts = [np.empty(0, ENTRY)]
    for entries in bins:
        np.add.at(counts, entries["source"], entries["count"])
        parts.append(entries)
        if sum(map(len, parts)) > 2 * len(parts[0]):
            parts = [best(parts)]
    return best(parts), counts


def _speller(vocabulary: Vocabulary) -> Array:
    return np.array([escape(word) for word in vocabulary], object)


def _spell(rows: Array, words: Array) -> list[str]:
    return [" ".join(row).rstrip(" ") for row in words[rows].tolist()]


@functools.lru_cache(maxsize=100_000)
def _format_links(links: tuple[int, ...]) -> str:
    return " ".join(f"{i}-{j}" for j, byte in enumerate(links) for i in POSITIONS[byte])


@functools.lru_cache(maxsize=100_000)
def _format_orientations(*counts: int) -> str:
    total = sum(counts[:3]) + 3 * _SMOOTHING
    return " ".join(f"{(count + _SMOOTHING) / total:g}" for count in counts)


def _lines(
    entries: Array, source_counts: Array, source_phrases: Sequence[str], target_words: Array
) -> Iterator[tuple[str, str]]:
    """Yield each entry's line in the phrase table and in the reordering table."""
    columns = zip(
        entries[["source", "count", "target_count", "source_weight", "target_weight"]].tolist(),
        source_counts[entries["source"]].tolist(),
        _spell(entries["target"], target_words),
        entries["links"].tolist(),
        entries["orientations"].reshape(-1, 6).tolist(),
        strict=True,
    )
    for (source, count, c_e, lex_f, lex_e), c_f, target, links, orientations in columns:
        pair = f"{source_phrases[source]} ||| {target}"
        yield (
            f"{pair} ||| {count / c_e:g} {lex_f:g} {count / c_f:g} {lex_e:g}"
            f" ||| {_format_links(tuple(links))} ||| {c_e} {c_f} {count} ||| |||\n",
            f"{pair} ||| {_format_orientations(*orientations)}\n",
        )


def write_tables(
    source: PathLike,
    target: PathLike,
    links: PathLike,
    *,
    flip: bool = False,
    source_given_target: PathLike,
    target_given_source: PathLike,
    needed: Sequence[PathLike],
    phrase_table: PathLike,
    reordering_table: PathLike,
    max_length: int = 7,
    max_translations: int | None = 100,
    workers: int = 1,
) -> None:
    """Extract and score the pairs whose source phrase occurs in one of the `needed` texts.

    A source phrase keeps its `max_translations` best entries by the product of their four scores,
    or all of them if that is None. What is left out changes no count or score.
    """
    if not 1 <= max_length <= LONGEST_PHRASE:
        raise UserError(f"max_length is {max_length}. Choose from 1 to {LONGEST_PHRASE} words.")
    if max_translations is not None and max_translations < 1:
        raise UserError(f"max_translations is {max_translations}. Keep at least 1.")
    sources, targets = Vocabulary([NO_WORD]), Vocabulary([NO_WORD])
    backward = read_lexical_table(source_given_target, sources, targets)
    forward = read_lexical_table(target_given_source, targets, sources)
    phrases = _needed_phrases(needed, sources, max_length)
    extract_needed = functools.partial(extract, needed=row_hashes(phrases), max_length=max_length)
    corpus = shards(read_aligned(source, target, links, flip), sources, targets)

    # Beside the output, since a cluster node's own temporary folder is often small.
    home = Path(phrase_table).parent
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".extract", dir=home) as name:
        folder = Path(name)
        for occurrences, target_hashes in ordered_map(extract_needed, corpus, workers, 1):
            _spill(occurrences, row_hashes(occurrences["target"]), folder, "pairs")
            _spill(target_hashes, target_hashes, folder, "targets")

        def score_bin(number: int) -> Array:
            pairs = _gather(folder, number, "pairs", OCCURRENCE)
            hashes = _gather(folder, number, "targets", np.dtype(np.uint64))
            return score(pairs, hashes, phrases, backward, forward)

        bins = ordered_map(score_bin, range(_BINS), workers, 1)
        entries, counts = _merge(bins, len(phrases), max_translations)

    source_phrases, target_words = _spell(phrases, _speller(sources)), _speller(targets)
    with writing(phrase_table) as phrase_file, writing(reordering_table) as reordering_file:
        for start in range(0, len(entries), _BLOCK):
            lines = _lines(entries[start : start + _BLOCK], counts, source_phrases, target_words)
            phrase_lines, reordering_lines = zip(*lines, strict=True)
            phrase_file.write("".join(phrase_lines))
            reordering_file.write("".join(reordering_lines))
    logger.info("Kept %d entries for %d source phrases.", len(entries), np.count_nonzero(counts))
