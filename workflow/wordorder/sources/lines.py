"""Turn a user's bytes into lines, and read line-aligned files together."""

import io
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, Literal

from wordorder.errors import UserError
from wordorder.text.normalise import normalise
from wordorder.util.files import PathLike, zip_aligned

Role = Literal["source", "output", "reference"]

SAMPLE_SIZE = 1000
"""The rows at a source's start by which its columns and languages are judged."""
_Row = tuple[str | None, ...]
MAX_LINE_LENGTH = 10_000_000  # characters: several novels

_BOM = "\ufeff"


@dataclass(frozen=True)
class Options:
    """The settings of a source that say how to read one of its files."""

    languages: Sequence[str]
    columns: Sequence[int | str] | None = None
    header: bool | None = None
    delimiter: str | None = None
    encoding: str | None = None
    line_for_line: bool = False
    """Keep blank rows, since another file of text or links is aligned with this one."""
    role: Role | None = None
    """What a command's file of one language is for."""
    column: str | None = None
    """The field that the command's user named, for the files in which there is a choice."""


def zip_to_last_text(
    streams: Sequence[Iterable[str]], names: Sequence[PathLike]
) -> Iterator[tuple[str, ...]]:
    """Zip streams as `zip_aligned` does, but only up to the last line on which any has text."""
    copies = itertools.tee(_to_last_text(itertools.zip_longest(*streams)), len(streams))
    return zip_aligned([_column(rows, number) for number, rows in enumerate(copies)], names)


def _to_last_text(rows: Iterable[_Row]) -> Iterator[_Row]:
    held = []
    for row in rows:
        held.append(row)
        if any(line and normalise(line) for line in row):
            yield from held
            held.clear()


def _column(rows: Iterable[_Row], number: int) -> Iterator[str]:
    return (line for row in rows if (line := row[number]) is not None)


def decode_lines(stream: BinaryIO, name: str, encoding: str | None = None) -> Iterator[str]:
    """Yield a stream's lines as they arrive, without their ends or a leading byte-order mark.

    Only LF and CRLF end a line. A mark at the start overrules `encoding`, whose default is UTF-8.
    """
    for number, piece in enumerate(decode(stream, name, encoding), 1):
        line = piece.removesuffix("\r\n").removesuffix("\n")
        if len(line) > MAX_LINE_LENGTH:
            raise UserError(
                f"{name}, line {number:,} is longer than the limit of {MAX_LINE_LENGTH:,} "
                "characters. Give one sentence a line, with LF or CRLF line ends."
            )
        if number == 1 and line == piece and line.count("\r") > 1:
            raise UserError(
                f"{name} ends its lines with CR alone, as old Mac programs do. "
                "Save it with LF or CRLF line ends."
            )
        yield line


def decode(stream: BinaryIO, name: str, encoding: str | None = None) -> Iterator[str]:
    """Yield a stream's lines with their ends, one beyond the limit in pieces, and close it."""
    buffered: Any = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
    encoding, line = _encoding(buffered.peek(4), name, encoding), 1
    with io.TextIOWrapper(buffered, encoding, newline="\n") as text:
        try:
            while piece := text.readline(MAX_LINE_LENGTH + 2):
                line += piece.endswith("\n")
                # Each of several files that were joined may begin with a mark.
                if piece := piece.lstrip(_BOM):
                    yield piece
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
            raise UserError(
                f"{name}, line {line:,} is not valid {encoding.removesuffix('-sig')} text. Save "
                "the file as UTF-8, or name its encoding: `--encoding cp1252` for a command, or "
                "`encoding: cp1252` in a config."
            ) from None


def beginning(stream: io.BufferedReader, name: str, encoding: str | None) -> str:
    """Return the start of a stream's text, which tells its format, and leave it to be read."""
    head = stream.peek()
    return head.decode(_encoding(head, name, encoding), "replace").lstrip()


def _encoding(head: bytes, name: str, encoding: str | None) -> str:
    # Of the libraries that read byte-order marks, json is the one that knows UTF-32's too.
    found = json.detect_encoding(head)
    if encoding is None or found in ("utf-8-sig", "utf-16", "utf-32"):
        return found
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise UserError(
            f"'{encoding}', given for {name}, is not an encoding that Python knows. "
            "Usual ones are utf-8, utf-16-le, cp1252, shift_jis and euc_jp."
        ) from None
    return encoding
