"""White space and normal form, the same in every stage, and the escaping that Moses' files need."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from wordorder.errors import UserError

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


def as_lines(lines: Any, name: str = "lines") -> list[str]:
    """Check that a caller's argument has a string for each sentence."""
    hint = f"Give the {name} as a list with one string a sentence, as in ['the owl sat']."
    if isinstance(lines, str) or not isinstance(lines, Iterable):
        raise UserError(f"The {name} are of type {type(lines).__name__}. {hint}")
    for number, line in enumerate(listed := list(lines), 1):
        if not isinstance(line, str):
            raise UserError(f"Sentence {number} is of type {type(line).__name__}. {hint}")
    return listed


def escape(text: str) -> str:
    """Escape a token, or a line of tokens."""
    return _RESERVED.sub(lambda match: _ENTITIES[match[0]], text)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: _PLAIN[match[0]], text)
