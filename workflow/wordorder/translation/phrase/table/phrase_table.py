"""Extract and score every phrase pair of a corpus, in memory that hardly grows with it.

The corpus is read a shard at a time. Its pairs go to bins on disk by target phrase, so that each
bin holds all that is needed to count them. The counted pairs go to bins by source phrase, which
are ranked and stored one after another.
"""

import functools
import math
import tempfile
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordorder.align.links import read_aligned
from wordorder.config.sections import Phrases
from wordorder.text.normalise import escape, unescape
from wordorder.translation.phrase.table import phrase_index
from wordorder.translation.phrase.table.extraction import (
    NO_WORD,
    OCCURRENCE,
    Shard,
    extract,
    shards,
)
from wordorder.translation.phrase.table.phrase_index import ENTRY, MAX_PHRASE_LEN, to_decimals
from wordorder.util import arrays
from wordorder.util.arrays import Array, Vocabulary, append, creating, group, locate, row_hashes
from wordorder.util.files import PathLike, read_lines, read_tokens, write_lines
from wordorder.util.parallel import ordered_map

_NULL = "NULL"
_SMOOTHING = 0.5

PAIR = np.dtype(
    [
        ("source", np.uint64),  # a hash of its words
        ("target", np.int32, MAX_PHRASE_LEN),
        ("links", np.uint8, MAX_PHRASE_LEN),
        ("count", np.uint32),
        ("target_count", np.uint32),
        ("source_weight", np.float64),  # lex(f|e)
        ("target_weight", np.float64),  # lex(e|f)
        ("orientations", np.int32, (2, 3)),
    ]
)

POSITIONS = [[bit for bit in range(MAX_PHRASE_LEN) if (byte >> bit) & 1] for byte in range(256)]
_RANKS = np.argsort(sorted(range(256), key=POSITIONS.__getitem__)).astype(np.uint8)
BIN_WORDS = 30_000
# Each bin of the first kind writes to each of the second, so very many would be slow.
_MAX_BINS = 512


def _keys(words: Array, given: Array) -> Array:
    return (words.astype(np.int64) << 32) | given


class LexicalTable(NamedTuple):
    """p(word | given), by word numbers."""

    keys: Array
    probabilities: Array

    def look_up(self, words: Array, given: Array) -> Array:
        return self.probabilities[np.searchsorted(self.keys, _keys(words, given))]


def _linked_words(shard: Shard) -> Array:
    """Return a key for each link's two words, and for each unlinked word with no word."""
    source, target = shard.source, shard.target
    lone_source = np.delete(source, shard.source_linked)
    lone_target = np.delete(target, shard.target_linked)
    linked = _keys(source[shard.source_linked], target[shard.target_linked])
    return np.concatenate(
        [linked[linked > 0], _keys(lone_source, np.zeros_like(lone_source)), lone_target]
    )


def count_links(corpus: Iterable[Shard]) -> tuple[Array, Array, Array]:
    """Return the source word, target word and count of every pair of words that is ever linked."""
    keys, counts = np.empty(0, np.int64), np.empty(0, np.int64)
    for shard in corpus:
        seen, times = np.unique(_linked_words(shard), return_counts=True)
        places = locate(keys, seen)
        new = places < 0
        counts[places[~new]] += times[~new]
        gaps = np.searchsorted(keys, seen[new])
        keys, counts = np.insert(keys, gaps, seen[new]), np.insert(counts, gaps, times[new])
    return keys >> 32, keys & 0xFFFFFFFF, counts


def _spell(words: Array, vocabulary: Vocabulary) -> Array:
    return np.array([escape(word) or _NULL for word in vocabulary], object)[words]


def _lines(words: Array, given: Array, probabilities: Array) -> Iterator[str]:
    for word, condition, probability in zip(words, given, probabilities, strict=True):
        # Moses' seven decimals, except where they would turn a rare pair into an impossible one.
        yield f"{word} {condition} {probability:{'.7f' if probability >= 1e-7 else '.1e'}}"


def write_lexical_tables(
    source: PathLike,
    target: PathLike,
    links: PathLike,
    *,
    flip: bool = False,
    source_given_target: PathLike,
    target_given_source: PathLike,
) -> None:
    """Write `word given p(word | given)` lines both ways; `flip` if links are target-source."""
    sources, targets = Vocabulary([NO_WORD]), Vocabulary([NO_WORD])
    f, e, counts = count_links(shards(read_aligned(source, target, links, flip), sources, targets))
    f_words, e_words = _spell(f, sources), _spell(e, targets)
    write_lines(source_given_target, _lines(f_words, e_words, counts / np.bincount(e, counts)[e]))
    write_lines(target_given_source, _lines(e_words, f_words, counts / np.bincount(f, counts)[f]))


def read_lexical_table(path: PathLike, words: Vocabulary, given: Vocabulary) -> LexicalTable:
    """Read a table, adding its words to the two vocabularies."""

    def plain(word: str) -> str:
        return NO_WORD if word == _NULL else unescape(word) if "&" in word else word

    keys, probabilities = array("q"), array("d")
    for word, condition, probability in read_tokens(path):
        keys.append((words[plain(word)] << 32) | given[plain(condition)])
        probabilities.append(float(probability))
    order = np.argsort(keys)
    return LexicalTable(np.asarray(keys)[order], np.asarray(probabilities)[order])


def _as_matrices(links: Array) -> Array:
    return np.unpackbits(links[:, :, None], axis=2, bitorder="little")


def _transpose(links: Array) -> Array:
    return np.packbits(_as_matrices(links), axis=1, bitorder="little")[:, 0]


def _commonest(pairs: Array, links: Array, counts: Array) -> Array:
    """Choose each pair's commonest links; among equals, as Moses does, the last in list order."""
    order = np.lexsort((_RANKS[links].copy().view(">u8")[:, 0], counts, pairs))
    return links[order[np.cumsum(np.bincount(pairs)) - 1]]


def lexical_weights(words: Array, given: Array, links: Array, table: LexicalTable) -> Array:
    """Multiply, over each phrase's words, their mean probability given the words linked to them."""
    cells, partner = np.divmod(np.flatnonzero(_as_matrices(links).view(bool)), MAX_PHRASE_LEN)
    linked = table.look_up(words.take(cells), given[cells // MAX_PHRASE_LEN, partner])
    sums = np.bincount(cells, linked, words.size).reshape(words.shape)
    means = np.where(links > 0, sums / np.bitwise_count(links).clip(min=1), 1.0)
    lone = (words > 0) & (links == 0)
    means[lone] = table.look_up(words[lone], np.zeros(lone.sum(), np.int64))
    return means.prod(axis=1)


def _totals(phrases: Array, counts: Array) -> Array:
    """Return, for each pair, the sum of the counts of all that share its phrase."""
    groups = group(phrases)[1]
    return np.bincount(groups, counts)[groups]


def count_pairs(
    occurrences: Array, source_given_target: LexicalTable, target_given_source: LexicalTable
) -> Array:
    """Merge occurrences into pairs, given all the occurrences of their target phrases."""
    members, groups = group(row_hashes(np.hstack([occurrences["source"], occurrences["target"]])))
    source, target = occurrences["source"][members], occurrences["target"][members]
    pairs = np.empty(len(members), PAIR)
    pairs["source"], pairs["target"] = row_hashes(source), target
    pairs["count"] = np.bincount(groups)
    pairs["target_count"] = _totals(row_hashes(target), pairs["count"])
    for side, turns in enumerate(occurrences["orientations"].T):
        tally = np.bincount(3 * groups + turns, minlength=3 * len(pairs))
        pairs["orientations"][:, side] = tally.reshape(-1, 3)

    links = np.ascontiguousarray(occurrences["links"])
    members, variants = group(row_hashes(np.column_stack([groups, links.view(np.uint32)])))
    groups, links, counts = groups[members], links[members], np.bincount(variants)
    pairs["links"] = forward = _commonest(groups, links, counts)
    backward = _commonest(groups, _transpose(links), counts)
    pairs["target_weight"] = lexical_weights(target, source, forward, target_given_source)
    pairs["source_weight"] = lexical_weights(source, target, backward, source_given_target)
    return pairs


def rank(pairs: Array, limit: int | None) -> tuple[Array, Array]:
    """Return each source phrase's best entries, with its hash for each, given all its pairs."""
    # Equally good entries stay in this order, which no number of bins or workers can change.
    pairs = pairs.take(np.argsort(row_hashes(pairs["target"]), kind="stable"))
    source_counts = _totals(pairs["source"], pairs["count"])
    # The product of the four scores, without the source count, which all candidates share.
    merit = pairs["source_weight"] * pairs["target_weight"] * pairs["count"].astype(np.int64) ** 2
    kept = np.lexsort((-merit / pairs["target_count"], pairs["source"]))
    if limit is not None:
        phrases = pairs["source"][kept]
        kept = kept[np.arange(len(kept)) - np.searchsorted(phrases, phrases) < limit]
    pairs, source_counts = pairs.take(kept), source_counts[kept]

    counts, target_counts = pairs["count"], pairs["target_count"]
    backward = counts / target_counts, pairs["source_weight"]
    forward = counts / source_counts, pairs["target_weight"]
    turns = (pairs["orientations"].reshape(-1, 6) + _SMOOTHING) / (counts[:, None] + 3 * _SMOOTHING)
    entries = np.empty(len(pairs), ENTRY)
    entries["target"], entries["links"] = pairs["target"], pairs["links"]
    entries["probabilities"] = to_decimals(np.column_stack([*backward, *forward, turns]))
    entries["counts"] = np.column_stack([target_counts, source_counts, counts])
    return pairs["source"].copy(), entries


class _Bins:
    """Records on disk, divided so that a later bin has higher hashes."""

    def __init__(self, folder: Path, count: int, dtype: np.dtype) -> None:
        self.folder, self.count, self.dtype = folder, count, dtype
        folder.mkdir()

    def add(self, items: Array, hashes: Array) -> None:
        bins = (((hashes >> 32) * self.count) >> 32).astype(np.uint16)
        ends = np.bincount(bins, minlength=self.count).cumsum()
        parts = np.split(items.take(np.argsort(bins, kind="stable")), ends[:-1])
        for number, part in enumerate(parts):
            append(self.folder, str(number), part)

    def take(self, number: int) -> Array:
        """Return a bin's records, and free its space on the disk."""
        path = self.folder / f"{number}.bin"
        if not path.exists():
            return np.empty(0, self.dtype)
        items = np.fromfile(path, self.dtype)
        path.unlink()
        return items


def build_phrase_table(
    source: PathLike,
    target: PathLike,
    links: PathLike,
    *,
    flip: bool,
    source_given_target: PathLike,
    target_given_source: PathLike,
    settings: Phrases,
    folder: PathLike,
    workers: int,
) -> None:
    """Write the corpus's phrase table into `folder`; `flip` if the links are target-source.

    A source phrase keeps its `max_translations` best entries by the product of their four scores,
    or all of them if that is None. What is left out changes no count or score.
    """
    sources, targets = Vocabulary([NO_WORD]), Vocabulary([NO_WORD])
    backward = read_lexical_table(source_given_target, sources, targets)
    forward = read_lexical_table(target_given_source, targets, sources)
    words = sum(line.count(" ") + 1 for line in read_lines(source))
    bins = min(max(math.ceil(words / BIN_WORDS), 1), _MAX_BINS)

    # The bins lie beside the output, since a cluster node's own temporary folder is often small.
    with (
        creating(folder, phrase_index.KIND) as output,
        tempfile.TemporaryDirectory(dir=output) as scratch,
    ):
        by_target = _Bins(Path(scratch, "by-target"), bins, OCCURRENCE)
        by_source = _Bins(Path(scratch, "by-source"), bins, PAIR)
        each_bin = functools.partial(ordered_map, items=range(bins), workers=workers, chunk_size=1)
        corpus = shards(read_aligned(source, target, links, flip), sources, targets)
        extract_shard = functools.partial(extract, max_length=settings.max_length)
        for occurrences in ordered_map(extract_shard, corpus, workers, 1):
            by_target.add(occurrences, row_hashes(occurrences["target"]))
        for pairs in each_bin(lambda n: count_pairs(by_target.take(n), backward, forward)):
            by_source.add(pairs, pairs["source"])
        for keys, entries in each_bin(lambda n: rank(by_source.take(n), settings.max_translations)):
            append(output, "keys", keys)
            append(output, "entries", entries)
        arrays.write_word_index(output, "source", list(sources))
        arrays.write_word_index(output, "target", list(targets))
