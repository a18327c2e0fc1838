"""Turn a user's bytes into lines."""

import codecs
from collections.abc import Iterator
from typing import BinaryIO

from wordorder.errors import UserError

MAX_LINE_LENGTH = 10_000_000  # characters: several novels

_BLOCK_SIZE = 1 << 16
_BOM = "\ufeff"
# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32-LE",
    codecs.BOM_UTF32_BE: "UTF-32-BE",
    codecs.BOM_UTF16_LE: "UTF-16-LE",
    codecs.BOM_UTF16_BE: "UTF-16-BE",
    codecs.BOM_UTF8: "UTF-8",
}


def decode_lines(stream: BinaryIO, name: str, encoding: str | None = None) -> Iterator[str]:
    """Yield a stream's lines as they arrive, without their ends and without byte-order marks.

    Only LF and CRLF end a line. A mark at the start overrules `encoding`, whose default is UTF-8.
    """
    count, unfinished = 0, ""
    for text in decode(stream, name, encoding):
        unfinished += text
        if len(unfinished.partition("\n")[0]) > MAX_LINE_LENGTH:
            raise UserError(
                f"{name}, line {count + 1:,} is longer than the limit of {MAX_LINE_LENGTH:,} "
                "characters. Give one sentence a line, with LF or CRLF line ends."
            )
        if "\n" in text:
            *lines, unfinished = unfinished.replace("\r\n", "\n").split("\n")
            count += len(lines)
            yield from lines
    if count == 0 and unfinished.count("\r") > 1:
        raise UserError(
            f"{name} ends its lines with CR alone, as old Mac programs do. "
            "Save it with LF or CRLF line ends."
        )
    if unfinished:
        yield unfinished


def decode(stream: BinaryIO, name: str, encoding: str | None = None) -> Iterator[str]:
    """Yield a stream's text in pieces of any length, without byte-order marks."""
    # `read` would wait for a whole block, which stalls a pipe.
    read = getattr(stream, "read1", stream.read)
    block = b""
    while any(mark.startswith(block) for mark in _MARKS) and (more := read(_BLOCK_SIZE)):
        block += more
    encoding = _choose_encoding(block, name, encoding)
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    while True:
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            cause = str(error)
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(encoding, "replace").count("\n")
                cause = f"byte {error.object[error.start]:#04x}"
            raise UserError(
                f"{name}, line {line:,} is not valid {encoding} text ({cause}). Save the file as "
                "UTF-8, or name its encoding in the source's `encoding:` setting, such as "
                "`encoding: cp1252`."
            ) from None
        line += text.count("\n")
        yield text.replace(_BOM, "")
        if not block:
            return
        block = read(_BLOCK_SIZE)


def _choose_encoding(head: bytes, name: str, encoding: str | None) -> str:
    for mark, marked in _MARKS.items():
        if head.startswith(mark):
            return marked
    if encoding is None:
        # UTF-16 of Latin letters is also valid UTF-8, and would be read as spaced-out letters.
        for zeros, guess in ((head[1:200:2], "utf-16-le"), (head[0:200:2], "utf-16-be")):
            if len(zeros) >= 4 and zeros.count(0) > 0.8 * len(zeros):
                raise UserError(
                    f"{name} looks like UTF-16 with no byte-order mark, or is not text. "
                    f"Save it as UTF-8, or set `encoding: {guess}`."
                )
        return "UTF-8"
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise UserError(
            f"`encoding: {encoding}` for {name} is not an encoding that Python knows. "
            "Usual ones are utf-8, utf-16-le, cp1252, shift_jis and euc_jp."
        ) from None
    return encoding
