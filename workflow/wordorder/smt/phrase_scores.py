"""Turn occurrences of phrase pairs into entries with counts, lexical weights and orientations."""

import numpy as np

from wordorder.smt.arrays import Array, group, row_hashes
from wordorder.smt.extraction import LONGEST_PHRASE
from wordorder.smt.lexical import LexicalTable

ENTRY = np.dtype(
    [
        ("source", np.int32),
        ("target", np.int32, LONGEST_PHRASE),
        ("links", np.uint8, LONGEST_PHRASE),
        ("count", np.int64),
        ("target_count", np.int64),
        ("source_weight", np.float64),  # lex(f|e)
        ("target_weight", np.float64),  # lex(e|f)
        ("orientations", np.int32, (2, 3)),
    ]
)

POSITIONS = [[bit for bit in range(LONGEST_PHRASE) if byte >> bit & 1] for byte in range(256)]
_RANKS = np.argsort(sorted(range(256), key=POSITIONS.__getitem__)).astype(np.uint8)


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
    row, column, partner = np.nonzero(_as_matrices(links))
    cells = row * LONGEST_PHRASE + column
    linked = table.look_up(words[row, column], given[row, partner])
    sums = np.bincount(cells, linked, words.size).reshape(words.shape)
    means = np.where(links > 0, sums / np.bitwise_count(links).clip(min=1), 1.0)
    lone = (words > 0) & (links == 0)
    means[lone] = table.look_up(words[lone], np.zeros(lone.sum(), np.int64))
    return means.prod(axis=1)


def score(
    occurrences: Array,
    target_hashes: Array,
    source_phrases: Array,
    source_given_target: LexicalTable,
    target_given_source: LexicalTable,
) -> Array:
    """Merge occurrences into entries, given all occurrences of their target phrases as hashes."""
    members, pairs = group(
        row_hashes(np.column_stack([occurrences["source"], occurrences["target"]]))
    )
    entries = np.zeros(len(members), ENTRY)
    entries["source"] = occurrences["source"][members]
    entries["target"] = target = occurrences["target"][members]
    entries["count"] = np.bincount(pairs)
    turns = (pairs[:, None], np.arange(2), occurrences["orientations"])
    np.add.at(entries["orientations"], turns, 1)
    distinct, counts = np.unique(target_hashes, return_counts=True)
    entries["target_count"] = counts[np.searchsorted(distinct, row_hashes(target))]

    members, variants = group(row_hashes(np.column_stack([pairs, occurrences["links"]])))
    pairs, links, counts = pairs[members], occurrences["links"][members], np.bincount(variants)
    source = source_phrases[entries["source"]]
    entries["links"] = forward = _commonest(pairs, links, counts)
    backward = _commonest(pairs, _transpose(links), counts)
    entries["target_weight"] = lexical_weights(target, source, forward, target_given_source)
    entries["source_weight"] = lexical_weights(source, target, backward, source_given_target)
    return entries
