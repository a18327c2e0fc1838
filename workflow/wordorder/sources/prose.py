"""Tell sentences from the other things that tables hold: numbers, URLs, labels and headers."""

import math
from collections.abc import Sequence

import regex

_NOT_TEXT = {
    "numbers": regex.compile(r"\P{L}+"),
    "URLs": regex.compile(r"(\w+://|www\.)\S+"),
    "codes": regex.compile(r"(?=.*([\d_/@]|\w[.:]\w\w))[!-~]+"),
}
_ANY_NOT_TEXT = regex.compile("|".join(pattern.pattern for pattern in _NOT_TEXT.values()))
_LABEL = regex.compile(r"[\w.-]*\w( [\w.-]*\w){0,2}", regex.ASCII)
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}\p{Quotation_Mark}…]")


def _nearly_all(pattern: regex.Pattern[str], cells: Sequence[str]) -> bool:
    return sum(map(bool, map(pattern.fullmatch, cells))) > 0.9 * len(cells)


def _size(cell: str) -> float:
    """Count a cell's words. Numbers are none, and a whole sentence outweighs any count."""
    if not any(map(str.isalpha, cell)):
        return 0
    return math.inf if _SENTENCE_END.match(cell.rstrip()[-1]) else len(cell.split())


def is_sentence(cell: str) -> bool:
    return _size(cell) == math.inf


def not_running_text(
    cells: Sequence[str], columns: Sequence[Sequence[str]], words: bool = False
) -> str | None:
    """Say what one of the columns holds, unless that is sentences or, where allowed, `words`."""
    cells = list(filter(None, cells))
    # The first row may be a header that was not known for one.
    cells = cells[1:] if len(cells) > 2 else cells
    if not cells:
        return None
    for what, pattern in _NOT_TEXT.items():
        if _nearly_all(pattern, cells):
            return what

    # A short file may repeat a sentence, and a glossary has only words, but then on every side.
    prose = [column[-len(cells) :] for column in columns if not _nearly_all(_ANY_NOT_TEXT, column)]
    values, variety = len(set(cells)), max((len(set(column)) for column in prose), default=0)
    if values == 1 and variety > (4 if is_sentence(cells[0]) else 1):
        return "one value"
    if variety > 20 * values:
        return f"only {values} values"
    if not words and _nearly_all(_LABEL, cells):
        longer = max(len(cell.split()) for cell in cells) + 2
        if any(sum(_size(cell) >= longer for cell in other) > len(other) / 2 for other in prose):
            return "labels"
    return None


def looks_like_header(first: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Tell whether a row is a few bare words or numbers, and most of those below it are more."""
    own = max(map(_size, first))
    return own <= 3 and sum(max(map(_size, row)) > own for row in rows) > len(rows) / 2
