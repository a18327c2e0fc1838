"""Extract and score every phrase pair of a corpus, in memory that hardly grows with it.

The corpus is read a shard at a time. Its pairs go to bins on disk by target phrase, so that each
bin holds all that is needed to count them. The counted pairs go to bins by source phrase, which
are ranked and stored one after another.
"""

import functools
import logging
import math
import tempfile
from pathlib import Path

import numpy as np

from wordorder.align.links import read_aligned
from wordorder.config.sections import Phrases
from wordorder.errors import UserError
from wordorder.translation.phrase.table.bitext import NO_WORD, shards
from wordorder.translation.phrase.table.extraction import OCCURRENCE, extract
from wordorder.translation.phrase.table.lexical import read_lexical_table
from wordorder.translation.phrase.table.phrase_index import KIND, LONGEST_PHRASE, write_index
from wordorder.translation.phrase.table.phrase_scores import PAIR, count_pairs, rank
from wordorder.util.arrays import Array, Vocabulary, row_hashes
from wordorder.util.files import PathLike, read_lines
from wordorder.util.mapped import append, creating
from wordorder.util.parallel import ordered_map

logger = logging.getLogger(__name__)

BIN_WORDS = 30_000
# Each bin of the first kind writes to each of the second, so very many would be slow.
_MOST_BINS = 512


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


def _check(settings: Phrases) -> None:
    if not 1 <= settings.max_length <= LONGEST_PHRASE:
        raise UserError(
            f"max_length is {settings.max_length}. Choose from 1 to {LONGEST_PHRASE} words."
        )
    if settings.max_translations is not None and settings.max_translations < 1:
        raise UserError(f"max_translations is {settings.max_translations}. Keep at least 1.")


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
    _check(settings)
    sources, targets = Vocabulary([NO_WORD]), Vocabulary([NO_WORD])
    backward = read_lexical_table(source_given_target, sources, targets)
    forward = read_lexical_table(target_given_source, targets, sources)
    words = sum(line.count(" ") + 1 for line in read_lines(source))
    bins = min(max(math.ceil(words / BIN_WORDS), 1), _MOST_BINS)

    # The bins lie beside the output, since a cluster node's own temporary folder is often small.
    with creating(folder, KIND) as output, tempfile.TemporaryDirectory(dir=output) as scratch:
        by_target = _Bins(Path(scratch, "by-target"), bins, OCCURRENCE)
        by_source = _Bins(Path(scratch, "by-source"), bins, PAIR)

        def count_bin(number: int) -> Array:
            return count_pairs(by_target.take(number), backward, forward)

        def rank_bin(number: int) -> tuple[Array, Array]:
            return rank(by_source.take(number), settings.max_translations)

        corpus = shards(read_aligned(source, target, links, flip), sources, targets)
        extract_shard = functools.partial(extract, max_length=settings.max_length)
        for occurrences in ordered_map(extract_shard, corpus, workers, 1):
            by_target.add(occurrences, row_hashes(occurrences["target"]))
        for pairs in ordered_map(count_bin, range(bins), workers, 1):
            by_source.add(pairs, pairs["source"])
        parts = ordered_map(rank_bin, range(bins), workers, 1)
        count = write_index(output, list(sources), list(targets), parts)
    logger.info("Stored %d phrase pairs.", count)
