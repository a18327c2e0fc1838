"""Write Moses' phrase table and msd-bidirectional-fe table, for the phrases of some texts."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from wordorder.text.normalise import escape
from wordorder.translation.phrase.table.phrase_index import PhraseTable, from_decimals
from wordorder.translation.phrase.table.phrase_table import POSITIONS
from wordorder.util.arrays import Array, ranges
from wordorder.util.files import PathLike, read_tokens, writing
from wordorder.util.parallel import chunked

_PHRASES_AT_ONCE = 2000
_PHRASE_LINE = "%s ||| %s ||| %g %g %g %g ||| %s ||| %d %d %d ||| |||\n"
_REORDERING_LINE = "%s ||| %s ||| %g %g %g %g %g %g\n"


def _needed(table: PhraseTable, texts: Sequence[PathLike]) -> list[tuple[int, int, str]]:
    """List the texts' phrases in the table's order: first entry, number of entries, and words."""
    found = set()
    for sentence in (sentence for path in texts for sentence in read_tokens(path)):
        first, counts = table.match(sentence)
        for start, more in np.argwhere(counts).tolist():
            phrase = " ".join(sentence[start : start + more + 1])
            found.add((int(first[start, more]), int(counts[start, more]), phrase))
    return sorted(found)


@functools.lru_cache(maxsize=100_000)
def _format_links(links: tuple[int, ...]) -> str:
    return " ".join(f"{i}-{j}" for j, byte in enumerate(links) for i in POSITIONS[byte])


def _lines(table: PhraseTable, sources: Array, entries: Array) -> Iterator[tuple[str, str]]:
    """Yield each entry's line in the phrase table and in the reordering table."""
    numbers, places = np.unique(entries["target"], return_inverse=True)
    words = np.array([escape(word) for word in table.targets.words(numbers)], object)
    columns = zip(
        sources,
        (" ".join(row).rstrip(" ") for row in words[places].tolist()),
        from_decimals(entries["probabilities"]).tolist(),
        (_format_links(tuple(links)) for links in entries["links"].tolist()),
        entries["counts"].tolist(),
        strict=True,
    )
    for source, target, probabilities, links, counts in columns:
        yield (
            _PHRASE_LINE % (source, target, *probabilities[:4], links, *counts),
            _REORDERING_LINE % (source, target, *probabilities[4:]),
        )


def write_moses_tables(
    table: PathLike,
    texts: Sequence[PathLike],
    *,
    phrase_table: PathLike,
    reordering_table: PathLike,
) -> None:
    """Write the entries of the folder `table` whose source phrase occurs in one of the texts."""
    stored = PhraseTable(table)
    with writing(phrase_table) as phrase_file, writing(reordering_table) as reordering_file:
        for phrases in chunked(_needed(stored, texts), _PHRASES_AT_ONCE):
            first, counts, sources = zip(*phrases, strict=True)
            entries = stored.entries[ranges(np.array(first), np.array(counts))]
            escaped = np.array([escape(source) for source in sources], object)
            lines = _lines(stored, escaped.repeat(counts), entries)
            phrase_lines, reordering_lines = zip(*lines, strict=True)
            phrase_file.write("".join(phrase_lines))
            reordering_file.write("".join(reordering_lines))
