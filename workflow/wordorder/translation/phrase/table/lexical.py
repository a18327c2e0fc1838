"""Word translation probabilities, counted from links, in the format of Moses' `lex` files."""

import math
from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wordorder.align.links import read_aligned
from wordorder.errors import UserError
from wordorder.text.escaping import escape, unescape
from wordorder.translation.phrase.table.bitext import NO_WORD, Shard, shards
from wordorder.util.arrays import Array, Vocabulary, locate
from wordorder.util.files import PathLike, read_tokens, write_lines

_NULL = "NULL"


def _keys(words: Array, given: Array) -> Array:
    return (words.astype(np.int64) << 32) | given


class LexicalTable(NamedTuple):
    """p(word | given), by word numbers. `name` is what errors call the table."""

    keys: Array
    probabilities: Array
    name: PathLike

    def look_up(self, words: Array, given: Array) -> Array:
        places = locate(self.keys, _keys(words, given))
        if (places < 0).any():
            raise UserError(
                f"{self.name} lacks a pair of words that the corpus links. "
                "Make the lexical tables from the same text and links as the phrase table."
            )
        return self.probabilities[places]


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
    for number, fields in enumerate(read_tokens(path), 1):
        try:
            word, condition, text = fields
            probability = float(text)
        except ValueError:
            probability = math.nan
        if not 0 <= probability <= 1:
            raise UserError(f"{path}, line {number}: expected two words and a probability.")
        keys.append((words[plain(word)] << 32) | given[plain(condition)])
        probabilities.append(probability)
    order = np.argsort(keys)
    return LexicalTable(np.asarray(keys)[order], np.asarray(probabilities)[order], path)
