"""Turn occurrences of phrase pairs into entries with counts, lexical weights and orientations."""

import numpy as np

from wordorder.translation.phrase.table.decimals import to_decimals
from wordorder.translation.phrase.table.lexical import LexicalTable
from wordorder.translation.phrase.table.phrase_index import ENTRY, LONGEST_PHRASE
from wordorder.util.arrays import Array, best_of_groups, group, row_hashes

_SMOOTHING = 0.5

PAIR = np.dtype(
    [
        ("source", np.uint64),  # a hash of its words
        ("target", np.int32, LONGEST_PHRASE),
        ("links", np.uint8, LONGEST_PHRASE),
        ("count", np.uint32),
        ("target_count", np.uint32),
        ("source_weight", np.float64),  # lex(f|e)
        ("target_weight", np.float64),  # lex(e|f)
        ("orientations", np.int32, (2, 3)),
    ]
)

POSITIONS = [[bit for bit in range(LONGEST_PHRASE) if (byte >> bit) & 1] for byte in range(256)]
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
    cells, partner = np.divmod(np.flatnonzero(_as_matrices(links).view(bool)), LONGEST_PHRASE)
    linked = table.look_up(words.take(cells), given[cells // LONGEST_PHRASE, partner])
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
    # The product of the four scores, less the source phrase's count, which rivals share.
    merit = pairs["source_weight"] * pairs["target_weight"] * pairs["count"].astype(np.int64) ** 2
    kept = best_of_groups(pairs["source"], merit / pairs["target_count"], limit)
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
