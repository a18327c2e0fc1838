"""Read users' line-aligned files together, whatever blank lines they end with."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from wordorder.util.files import PathLike, in_step

_Row = tuple[str | None, ...]


def in_step_to_last_text(
    streams: Sequence[Iterable[str]], names: Sequence[PathLike]
) -> Iterator[tuple[str, ...]]:
    """Zip streams as `in_step` does, but only up to the last line on which any has text."""
    copies = itertools.tee(_to_last_text(itertools.zip_longest(*streams)), len(streams))
    return in_step([_column(rows, number) for number, rows in enumerate(copies)], names)


def _to_last_text(rows: Iterable[_Row]) -> Iterator[_Row]:
    held = []
    for row in rows:
        held.append(row)
        if any(line and line.strip() for line in row):
            yield from held
            held.clear()


def _column(rows: Iterable[_Row], number: int) -> Iterator[str]:
    return (line for row in rows if (line := row[number]) is not None)
