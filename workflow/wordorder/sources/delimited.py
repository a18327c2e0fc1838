"""Read the languages' columns from tab-separated text and CSV."""

import csv
import itertools
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from wordorder.errors import UserError
from wordorder.sources.columns import (
    choose_columns,
    find_label,
    is_sentence,
    looks_like_header,
    named_columns,
    named_for,
)
from wordorder.sources.lines import MAX_LINE_LENGTH, SAMPLE_SIZE, Options, decode_lines

log = logging.getLogger(__name__)

Row = tuple[int, list[str]]  # the line on which it starts, and its cells

_LINES_FOR_DELIMITER = 100
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def read_tsv(stream: BinaryIO, name: str, options: Options) -> Iterator[Sequence[str]]:
    """Read a row from each line. Quotation marks are text, unless a program plainly added them."""
    lines = decode_lines(stream, name, options.encoding)
    sample = list(itertools.islice(lines, _LINES_FOR_DELIMITER))
    delimiter = options.delimiter or _plain_delimiter(sample, name, len(options.languages))
    # Numbers are left bare by programs that quote all text.
    every_cell = (cell for line in sample for cell in line.split(delimiter))
    cells = [cell for cell in every_cell if re.search(r"[^\d.]", cell)]
    all_quoted = len(sample) > 1 and all(_QUOTED.fullmatch(cell) for cell in cells)

    def split(line: str) -> list[str]:
        if '"' not in line:
            return line.split(delimiter)
        return [
            cell[1:-1].replace('""', '"')
            if (all_quoted or '""' in cell[1:-1]) and _QUOTED.fullmatch(cell)
            else cell
            for cell in line.split(delimiter)
        ]

    rows = enumerate(map(split, itertools.chain(sample, lines)), 1)
    hint = "Fix the row, set `format: csv` if cells are quoted, or set `columns:` to read on."
    return _pick(rows, name, options, None if options.columns else hint)


def read_csv(stream: BinaryIO, name: str, options: Options) -> Iterator[Sequence[str]]:
    """Read CSV as spreadsheets write it: with any usual delimiter, and quoted line breaks."""
    csv.field_size_limit(MAX_LINE_LENGTH)
    # The csv module would end a row at a CR.
    decoded = decode_lines(stream, name, options.encoding)
    lines = (line.replace("\r", " ") + "\n" for line in decoded)
    sample = list(itertools.islice(lines, _LINES_FOR_DELIMITER))
    delimiter = options.delimiter or _csv_delimiter(sample, len(options.languages))
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise UserError(
            f"{name} cannot be read as CSV with the delimiter {delimiter!r}. "
            "Give one character, or set `format: tsv`."
        )
    rows = _csv_rows(itertools.chain(sample, lines), delimiter, name)
    hint = f"Put a cell that holds {delimiter!r} in quotation marks, or set `delimiter:`."
    return _pick(rows, name, options, hint)


def _plain_delimiter(sample: Sequence[str], name: str, sides: int) -> str:
    for delimiter in ("\t", "|||"):
        if any(delimiter in line for line in sample):
            return delimiter
    if sides > 1 and any(line.strip() for line in sample):
        raise UserError(
            f"{name} has no tabs to separate the two languages. Set `delimiter:` or `format: csv`, "
            "or list a file for each language under `files:` (in an archive, `members:`)."
        )
    return "\t"


def _csv_delimiter(sample: Sequence[str], sides: int) -> str:
    """Choose the delimiter that cuts most rows alike. Of equals, the one rarest in prose wins."""

    def fit(delimiter: str) -> tuple[int, bool]:
        rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if len(row) >= sides)
        return max(((count, width == sides) for width, count in widths.items()), default=(0, False))

    present = [delimiter for delimiter in "\t;,|" if any(delimiter in line for line in sample)]
    return max(present, key=fit, default=",")


def _csv_rows(lines: Iterable[str], delimiter: str, name: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=delimiter != " ")
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{name}, line {start:,} has a quotation mark that does not enclose its cell "
            f'({error}). Within a quoted cell, write it twice (""). If the file quotes no cells, '
            "set `format: tsv` and `delimiter:`."
        ) from None


def _filled(cells: Sequence[str]) -> int:
    """Count a row's cells, without the empty ones at its end."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _find_header(sample: Sequence[Row], options: Options) -> int | None:
    """Return the header's place among the first rows. Only titles may stand above it."""
    names = [column for column in options.columns or () if isinstance(column, str)]
    if options.column and sample and find_label(options.column, sample[0][1]) is not None:
        names = [] if options.column.isdecimal() else [options.column]
    places = [place for place, (_, cells) in enumerate(sample) if _filled(cells)]
    if options.header is False:
        return None
    for place in places[:10]:
        cells = sample[place][1]
        if names:
            if all(find_label(name, cells) is not None for name in names):
                return place
        elif named_columns(cells, options.languages):
            below = (sample[other][1] for other in places if other > place)
            following = next((row for row in below if row != cells), [])
            if not _is_coded_row(cells, following, options.languages):
                return place
        if _filled(cells) >= len(options.languages):
            return place if options.header or names else None
    return places[0] if options.header or names else None


def _is_coded_row(cells: Sequence[str], following: Sequence[str], languages: Sequence[str]) -> bool:
    """Tell a header from the first row of a table that has language codes in every row."""
    named = zip(named_for(cells, languages), named_for(following, languages), strict=True)
    return sum(map(is_sentence, cells)) > 1 or any(set(own) & set(other) for own, other in named)


def _pick(
    rows: Iterator[Row], name: str, options: Options, hint: str | None
) -> Iterator[Sequence[str]]:
    """Yield the wanted cells. A row of another width is an error if there is a `hint` to offer."""
    if not options.line_for_line:
        rows = (row for row in rows if _filled(row[1]))
    sample = list(itertools.islice(rows, SAMPLE_SIZE))
    if not any(_filled(cells) for _, cells in sample):
        sample += list(itertools.islice((row for row in rows if _filled(row[1])), 1))
        if not any(_filled(cells) for _, cells in sample):
            return
    header = None
    if (place := _find_header(sample, options)) is not None:
        line, header = sample[place]
        log.info("%s: the text starts below the header on line %d", name, line)
        del sample[: place + 1]
        labels = header[: max(_filled(header), *(_filled(cells) for _, cells in sample), 0)]
    else:
        line, typical = _typical_row(sample, len(options.languages))
        labels = [""] * len(typical)
    body = [cells for _, cells in sample if cells != header]
    positions = choose_columns(labels, body, options, name)
    if header is None and options.header is None:
        _warn_of_header(sample, positions, name)
    width, needed, model = len(labels), max(positions) + 1, line

    odd, first_odd = 0, 0
    for line, cells in itertools.chain(sample, rows):
        if cells == header:  # of a file that was appended
            continue
        if len(cells) != width:
            filled = _filled(cells)
            if filled > width or (filled and len(cells) < needed):
                if hint:
                    raise UserError(
                        f"{name}, line {line:,} has {filled} cell{'s' * (filled != 1)} but line "
                        f"{model:,} has {width}. {hint}"
                    )
                odd, first_odd = odd + 1, first_odd or line
            cells += [""] * (needed - len(cells))
        yield [cells[position] for position in positions]
    if odd:
        log.warning(
            "%s: %d row(s), the first on line %d, do not have %d cells. A missing cell was read "
            "as blank; an extra one may mean that a sentence holds the delimiter and was cut.",
            *(name, odd, first_odd, width),
        )


def _warn_of_header(sample: Sequence[Row], positions: Sequence[int], name: str) -> None:
    first, *rest = ([*cells, *[""] * max(positions)] for _, cells in sample if _filled(cells))
    chosen = [[cells[position] for position in positions] for cells in (first, *rest)]
    if looks_like_header(chosen[0], chosen[1:]):
        log.warning(
            "%s: the first row, %s, is read as text but looks like a header. "
            "Set `header: true` to skip it, or `header: false` to keep it.",
            *(name, " and ".join(map(repr, chosen[0]))),
        )


def _typical_row(sample: Sequence[Row], sides: int) -> Row:
    """Return the first row of the commonest width, without final columns that no row fills."""
    used = max(sides, *(_filled(cells) for _, cells in sample))
    rows = [(line, cells[:used]) for line, cells in sample if _filled(cells)]
    widths = Counter(len(cells) for _, cells in rows)
    return max(rows, key=lambda row: (len(row[1]) >= sides, widths[len(row[1])]))
