"""Hide the tokens that mean something in Moses' and ARPA files, reversibly."""

import re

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


def escape(text: str) -> str:
    """Escape a token, or a line of tokens."""
    return _RESERVED.sub(lambda match: _ENTITIES[match[0]], text)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: _PLAIN[match[0]], text)
