"""White space and normal form, the same in every stage, and the escaping that Moses' files need."""

import re
import unicodedata

INNER_SPACE = "␣"
"""Stands for white space inside a token of text that comes with links."""

_BOM = "\ufeff"
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_ENTITIES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "[": "&#91;",
    "]": "&#93;",
    "NULL": "&#78;ULL",
}
_PLAIN = {entity: plain for plain, entity in _ENTITIES.items()}
_RESERVED = re.compile(r"[&|<>\[\]]|(?<!\S)NULL(?!\S)")
_ESCAPED = re.compile("|".join(_PLAIN))


def normalise(line: str) -> str:
    """Return the line in NFC, with single spaces for all white space and control characters.

    Byte-order marks are removed. Joiners stay, since they are part of a word's spelling.
    """
    if not line.isprintable():
        line = _CONTROLS.sub(" ", line.replace(_BOM, ""))
    return unicodedata.normalize("NFC", " ".join(line.split()))


def escape(text: str) -> str:
    """Escape a token, or a line of tokens."""
    return _RESERVED.sub(lambda match: _ENTITIES[match[0]], text)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: _PLAIN[match[0]], text)
