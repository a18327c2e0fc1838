"""Read the languages' fields from JSON Lines and Parquet, where fields may be nested."""

import itertools
import json
import logging
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

from wordorder.errors import UserError
from wordorder.sources.columns import Options, choose_columns
from wordorder.sources.lines import decode_lines

log = logging.getLogger(__name__)

_MISSING = object()
_SURROGATE = re.compile("[\ud800-\udfff]")
# A number that stands for a sentence keeps its spelling, and pandas writes NaN for no text.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)


def read_jsonl(stream: BinaryIO, name: str, options: Options) -> Iterator[Sequence[str]]:
    records = _parse_lines(decode_lines(stream, name, options.encoding), name)
    sample = list(itertools.islice(records, 100))
    if sample:
        fields = list(dict.fromkeys(path for _, record in sample for path in _paths(record)))
        chosen = [fields[position] for position in choose_columns(fields, options, name)]
        yield from _pick(itertools.chain(sample, records), chosen, f"{name}, line")


def read_parquet(stream: BinaryIO, name: str, options: Options) -> Iterator[Sequence[str]]:
    # Slow to import, and most corpora do not need it.
    import pyarrow
    import pyarrow.parquet

    # Parquet's index is at its end, and the stream cannot seek.
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        try:
            file = pyarrow.parquet.ParquetFile(copy)
            fields = [column.path for column in file.schema]
            chosen = [fields[position] for position in choose_columns(fields, options, name)]
            batches = file.iter_batches(1000, columns=chosen, use_threads=False)
            records = (record for batch in batches for record in batch.to_pylist())
            yield from _pick(enumerate(records, 1), chosen, f"{name}, row")
        except (pyarrow.ArrowException, OSError, UnicodeError) as error:
            raise UserError(
                f"{name} is damaged, cut short or not Parquet ({error}). Get a new copy."
            ) from None


def _parse_lines(lines: Iterable[str], name: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = _DECODER.decode(line)
        except json.JSONDecodeError as error:
            fault = f"is not JSON ({error.msg}, at character {error.pos + 1})"
        except RecursionError:
            fault = "is nested too deeply"
        else:
            if isinstance(record, list) and all(isinstance(cell, str | None) for cell in record):
                record = {str(column): cell for column, cell in enumerate(record, 1)}
            if isinstance(record, dict):
                yield number, record
                continue
            fault = "is not an object"
        raise UserError(
            f"{name}, line {number:,} {fault}. JSON Lines has one whole object on each line; "
            "`jq -c '.[]'` makes it from an array."
        )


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
                    log.warning(
                        "%s %d is the first with no '%s', read as blank.", place, number, field
                    )
            elif not isinstance(value, str | None):
                raise UserError(
                    f"{place} {number:,}: '{field}' holds {value!r:.40}, which is not text. "
                    "Name the fields that hold the sentences with `columns:`."
                )
            elif value and _SURROGATE.search(value):
                raise UserError(
                    f"{place} {number:,}: '{field}' holds half of a character (a lone surrogate). "
                    "Mend or remove the record."
                )
        yield [value if isinstance(value, str) else "" for value in values]
