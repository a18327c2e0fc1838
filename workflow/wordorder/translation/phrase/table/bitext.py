"""An aligned corpus as a stream of small shards of integers."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wordorder.align.links import Aligned
from wordorder.util.arrays import Array, Vocabulary

# Word 0 is no word: it stands between sentences, pads phrases, and explains unlinked words.
NO_WORD = ""
SHARD_WORDS = 100_000


class Shard(NamedTuple):
    """Sentences laid end to end, with a 0 before and after each.

    Links are distinct, and count from the shard's start. Each 0 is linked to its twin on the other
    side, so that a phrase at the edge of both sentences counts as being in order.
    """

    source: Array
    target: Array
    source_linked: Array
    target_linked: Array


def shards(pairs: Iterable[Aligned], sources: Vocabulary, targets: Vocabulary) -> Iterator[Shard]:
    """Encode sentence pairs, adding new words to the two vocabularies."""
    remaining = iter(pairs)
    while True:
        source, target, links = [0], [0], [0]
        for source_words, target_words, pair_links in remaining:
            origin = (len(source) << 32) + len(target)
            links += [origin + (i << 32) + j for i, j in pair_links]
            source += map(sources.__getitem__, [*source_words, NO_WORD])
            target += map(targets.__getitem__, [*target_words, NO_WORD])
            links.append(((len(source) - 1) << 32) + len(target) - 1)
            if len(source) + len(target) >= 2 * SHARD_WORDS:
                break
        if len(source) == 1:
            return
        linked = np.divmod(np.unique(links), 1 << 32)
        yield Shard(np.array(source, np.int32), np.array(target, np.int32), *linked)
