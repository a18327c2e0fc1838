"""Read the languages' fields from JSON, JSON Lines and Parquet, where fields may be nested."""

import itertools
import json
import logging
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

from wordorder.errors import UserError, needing_extra
from wordorder.sources.columns import choose_columns
from wordorder.sources.lines import SAMPLE_SIZE, Options, decode

log = logging.getLogger(__name__)

MAX_FIELDS = 2000

_MISSING = object()
_WHOLE_VALUE = re.compile(r"\s*(\{.*\}|\[.*\])\s*\n")
_SURROGATE = re.compile("[\ud800-\udfff]")
# A number that stands for a sentence keeps its spelling, and pandas writes NaN for no text.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)


def read_jsonl(stream: BinaryIO, name: str, options: Options) -> Iterator[Sequence[str]]:
    """Read a record from each line, or from each item of an array."""
    lines = enumerate(decode(stream, name, options.encoding), 1)
    filled = ((number, line) for number, line in lines if not line.isspace())
    head = list(itertools.islice(filled, 2))
    values: Iterable[tuple[int, Any]]
    if len(head) == 2 and _WHOLE_VALUE.fullmatch(head[0][1]):
        place = f"{name}, line"
        values = ((n, _parse(line, name, n)) for n, line in itertools.chain(head, filled))
    elif head:
        place = f"{name}, record"
        gap = "\n" * (head[-1][0] - head[0][0] - 1)
        text = gap.join(line for _, line in head) + "".join(line for _, line in lines)
        values = enumerate(_items(_parse(text, name, head[0][0])), 1)
    else:
        return
    records = ((number, _record(value, place, number)) for number, value in values)
    sample = list(itertools.islice(records, SAMPLE_SIZE))
    if fields := list(dict.fromkeys(path for _, record in sample for path in _paths(record))):
        chosen = _choose(fields, [record for _, record in sample], options, name)
        yield from _pick(itertools.chain(sample, records), chosen, place)


def read_parquet(stream: BinaryIO, name: str, options: Options) -> Iterator[Sequence[str]]:
    with needing_extra("parquet", name):
        import pyarrow.parquet

    # Parquet's index is at its end, and the stream cannot seek.
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        try:
            file = pyarrow.parquet.ParquetFile(copy)
            fields = [column.path for column in file.schema]
            first = itertools.islice(file.iter_batches(SAMPLE_SIZE, use_threads=False), 1)
            sample = [record for batch in first for record in batch.to_pylist()]
            chosen = _choose(fields, sample, options, name)
            batches = file.iter_batches(1000, columns=chosen, use_threads=False)
            records = (record for batch in batches for record in batch.to_pylist())
            yield from _pick(enumerate(records, 1), chosen, f"{name}, row")
        except (pyarrow.ArrowException, OSError, UnicodeError) as error:
            raise UserError(
                f"{name} is damaged, cut short or not Parquet ({error}). Get a new copy."
            ) from None


def _parse(text: str, name: str, line: int) -> Any:
    try:
        return _DECODER.decode(text.rstrip())
    except json.JSONDecodeError as error:
        line += error.lineno - 1
        reason = f"is not JSON ({error.msg}, at character {error.colno})"
    except RecursionError:
        reason = "is nested too deeply"
    raise UserError(
        f"{name}, line {line:,} {reason}. Give one whole object on each line, or one array of them."
    )


def _items(value: Any) -> list[Any]:
    """Return a whole file's records: its array, or the only one in its object, or else itself."""
    arrays = [
        part
        for part in (value.values() if isinstance(value, dict) else [value])
        if isinstance(part, list) and part and isinstance(part[0], dict | list)
    ]
    return arrays[0] if len(arrays) == 1 else [value]


def _record(value: Any, place: str, number: int) -> dict[str, Any]:
    if isinstance(value, list) and all(isinstance(cell, str | None) for cell in value):
        return {str(column): cell for column, cell in enumerate(value, 1)}
    if not isinstance(value, dict):
        raise UserError(
            f"{place} {number:,} is not an object. Give one on each line, or one array of them."
        )
    return value


def _choose(fields: Sequence[str], sample: Sequence[Any], options: Options, name: str) -> list[str]:
    # A file that is one object, keyed by row, has as many fields as rows.
    if len(fields) > MAX_FIELDS:
        raise UserError(
            f"{name} has {len(fields):,} different fields, beyond the limit of {MAX_FIELDS:,}. "
            "Give a record for each sentence or pair, all with the same fields."
        )
    values = ([_look_up(record, field) for field in fields] for record in sample)
    rows = [["" if v is None or v is _MISSING else str(v)[:1000] for v in row] for row in values]
    return [fields[position] for position in choose_columns(fields, rows, options, name)]


def _paths(record: dict[str, Any], depth: int = 10) -> Iterator[str]:
    for key, value in record.items():
        if isinstance(value, dict) and depth:
            yield from (f"{key}.{path}" for path in _paths(value, depth - 1))
        else:
            yield key


def _look_up(record: Any, path: str) -> Any:
    if not isinstance(record, dict):
        return None if record is None else _MISSING
    if path in record or "." not in path:
        return record.get(path, _MISSING)
    head, rest = path.split(".", 1)
    return _look_up(record.get(head, _MISSING), rest)


def _pick(
    records: Iterable[tuple[int, Any]], fields: Sequence[str], place: str
) -> Iterator[Sequence[str]]:
    warned = set()
    for number, record in records:
        values = [_look_up(record, field) for field in fields]
        for field, value in zip(fields, values, strict=True):
            if value is _MISSING:
                if field not in warned:
                    warned.add(field)
                    log.warning(f"{place} {number} is the first with no '{field}', read as blank.")
            elif not isinstance(value, str | None):
                raise UserError(
                    f"{place} {number:,}: '{field}' holds {value!r:.40}, which is not text. "
                    "Name the fields that hold the sentences with `columns:`."
                )
            elif value and _SURROGATE.search(value):
                raise UserError(
                    f"{place} {number:,}: '{field}' holds half of a character (a lone surrogate). "
                    "Fix or remove the record."
                )
        yield [value if isinstance(value, str) else "" for value in values]
