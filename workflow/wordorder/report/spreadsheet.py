"""TSV files that people open in a spreadsheet, where no text may turn into a formula."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wordorder.util.files import PathLike, read_table, write_table

# Apostrophes before a formula count as part of it, so that the guard can be taken off exactly.
_FORMULA = re.compile(r"['\s]*[-+=@]")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?(e[-+]?\d+)?")


def guarded(value: Any) -> Any:
    risky = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if risky else value


def write_sheet(path: PathLike, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Write the rows' `columns`, with an apostrophe before any text that would be computed."""
    write_table(path, columns, ({key: guarded(row.get(key)) for key in columns} for row in rows))


def read_sheet(path: PathLike) -> list[dict[str, str]]:
    return [
        {key: text.removeprefix("'") if _FORMULA.match(text) else text for key, text in row.items()}
        for row in read_table(path)
    ]
