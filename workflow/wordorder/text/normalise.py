"""One rule for white space and normal form, in every stage."""

import re
import unicodedata

INNER_SPACE = "␣"
"""Stands for white space inside a token of text that comes with links."""

_BOM = "\ufeff"
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def normalise(line: str) -> str:
    """Return the line in NFC, with single spaces for all white space and control characters.

    Byte-order marks are removed. Joiners stay, since they are part of a word's spelling.
    """
    if not line.isprintable():
        line = _CONTROLS.sub(" ", line.replace(_BOM, ""))
    return unicodedata.normalize("NFC", " ".join(line.split()))
