"""Decide which column or field of a table holds each language, or else ask."""

import itertools
import math
import operator
import re
from collections.abc import Sequence

import regex

from wordorder.errors import UserError, suggestion
from wordorder.sources.lines import Options
from wordorder.text.languages import code_for_name, is_iso_639, subtags
from wordorder.text.normalise import normalise

_FILLERS = {"", "text", "sentence", "sentences", "translation", "words"}
_NOT_TEXT = {
    "numbers": regex.compile(r"\P{L}+"),
    "URLs": regex.compile(r"(\w+://|www\.)\S+"),
    "codes": regex.compile(r"(?=.*([\d_/@]|\w[.:]\w\w))[!-~]+"),
}
_ANY_NOT_TEXT = regex.compile("|".join(pattern.pattern for pattern in _NOT_TEXT.values()))
_LABEL = regex.compile(r"[\w.-]*\w( [\w.-]*\w){0,2}", regex.ASCII)
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}\p{Quotation_Mark}…]")
Table = Sequence[Sequence[str]]

_ROLES = (("source", "src"), ("target", "tgt", "trg"))
_REFERENCE = ("reference", "ref")


def label_words(label: str) -> list[str]:
    return [word for word in re.split(r"[-_.:/() ]", label.strip().lower()) if word not in _FILLERS]


def _tag(label: str) -> list[str]:
    """Return a label's language, then any script and region; nothing if it reads like prose."""
    first, *rest = label_words(label) or [""]
    if len(first) < 2 or not re.fullmatch(r"([a-z]{4} ?)?([a-z]{2}|\d{3})?", " ".join(rest)):
        return []
    is_code = first.isascii() and len(first) <= 3
    return [subtags(first if is_code else code_for_name(first) or first)[0], *rest]


def is_language(label: str) -> bool:
    """Tell whether a label has a language's two-letter code. `mt` mostly means a machine's text."""
    return any(len(code) == 2 and code != "mt" and is_iso_639(code) for code in _tag(label)[:1])


def _related(tag: Sequence[str], other: Sequence[str]) -> bool:
    return bool(tag) and all(map(operator.eq, tag, other))


def named_for(labels: Sequence[str], languages: Sequence[str]) -> list[list[int]]:
    """Find each language among labels such as `en-US`, `eng`, `English` or `translation.en`.

    An exact tag wins. A wider or narrower one (`en` for `en-US`) counts only if there is no exact
    one, and it is not the exact tag of another of the languages.
    """
    tags, wanted = list(map(_tag, labels)), list(map(subtags, languages))
    return [
        [i for i, tag in enumerate(tags) if tag == want]
        or [i for i, tag in enumerate(tags) if _related(tag, want) and tag not in wanted]
        for want in wanted
    ]


def match_languages(labels: Sequence[str], languages: Sequence[str]) -> list[int | None]:
    """Give each language the first label that names it and that no other has taken."""
    found: list[int | None] = []
    for positions in named_for(labels, languages):
        found.append(next((i for i in positions if i not in found), None))
    return found


def _nearly_all(pattern: regex.Pattern[str], cells: Sequence[str]) -> bool:
    return sum(map(bool, map(pattern.fullmatch, cells))) > 0.9 * len(cells)


def _size(cell: str) -> float:
    """Count a cell's words: 0 for a number, and infinity for a whole sentence."""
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


def named_columns(labels: Sequence[str], languages: Sequence[str]) -> list[tuple[int, ...]]:
    """Return each way to take labels that name the languages, or else source and target."""
    found = named_for(labels, languages)
    if not all(found) and len(languages) == 1:
        found = [[i for i, label in enumerate(labels) if label.lower() in ("text", "sentence")]]
    elif not all(found):
        words = [" ".join(label_words(label)) for label in labels]
        found = [[i for i, word in enumerate(words) if word in role] for role in _ROLES]
    ways = [way for way in itertools.product(*found) if len(set(way)) == len(way)]
    # `translation.en` goes with `translation.id`, and not with the record's own `id`.
    return [way for way in ways if len({labels[i].rpartition(".")[0] for i in way}) == 1] or ways


def find_label(column: str, labels: Sequence[str]) -> int | None:
    """Return the position of a named column, minding case only where that tells two apart."""
    for fold in (normalise, lambda label: normalise(label).casefold()):
        if fold(column) in (folded := [fold(label) for label in labels]):
            return folded.index(fold(column))
    return None


def choose_columns(labels: Sequence[str], rows: Table, options: Options, name: str) -> list[int]:
    """Return each language's position, given a sample of rows. With no header, labels are blank."""
    columns = [[normalise(row[i]) for row in rows if i < len(row)] for i in range(len(labels))]
    listing = "".join(map(_describe, range(1, 31), labels, columns))
    has = f"It has {len(labels)} column{'s' * (len(labels) != 1)}:{listing}"
    if options.columns is not None:
        return [_position(column, labels, name, has) for column in options.columns]

    if options.role:
        return [_column_of_a_command(labels, columns, options, name, has)]
    ways = named_columns(labels, options.languages) or [tuple(range(len(labels)))]
    if reason := _ambiguity(ways, named_for(labels, options.languages), columns):
        raise UserError(
            f"{name}: {reason}. {has}\nSay which hold {' and '.join(options.languages)}, by number "
            f"or name, as in `columns: {list(range(1, len(options.languages) + 1))}`."
        )
    return list(ways[0])


def _column_of_a_command(
    labels: Sequence[str], columns: Table, options: Options, name: str, has: str
) -> int:
    """Take the field that is named for the language or the role, or else the only one of text.

    A file of outputs often has the reference too, so there any further text makes it a choice.
    """
    prose = [i for i, own in enumerate(columns) if any(own) and not not_running_text(own, columns)]
    named = [way[0] for way in named_columns(labels, options.languages)]
    if options.role == "output":
        known = {*_ROLES[0], *_REFERENCE}
        others = [i for i in prose if not (is_language(labels[i]) or labels[i].lower() in known)]
        found = list({*named, *others}) if named else prose
    else:
        own = _ROLES[0] if options.role == "source" else _REFERENCE
        named = named or [i for i, label in enumerate(labels) if label.lower() in own]
        found = named or prose
    if options.column and len(labels) > 1 and (options.role == "output" or len(found) != 1):
        wanted = int(options.column) if options.column.isdecimal() else options.column
        if len(found) != 1 or isinstance(wanted, int) or find_label(wanted, labels) is not None:
            return _position(wanted, labels, name, has)
    if len(found) != 1 and len(labels) > 1:
        raise UserError(
            f"{name}: it is not clear which column to read. {has}\n"
            "Choose one, by its name or number, with --column."
        )
    return found[0] if found else 0


def _ambiguity(ways: Sequence[Sequence[int]], named: list[list[int]], columns: Table) -> str | None:
    if len(ways) > 1 or len(ways[0]) != len(named):
        return "it is not clear which columns to read"
    for position, candidates in zip(ways[0], named, strict=True):
        if what := not_running_text(columns[position], columns, words=all(named)):
            return f"column {position + 1} holds {what}, not sentences"
        if candidates and position not in candidates and len(columns) == len(named):
            return "the columns' names and their order disagree"
    return None


def _position(column: int | str, labels: Sequence[str], name: str, has: str) -> int:
    position = column - 1 if isinstance(column, int) else find_label(column, labels)
    if position is None:
        raise UserError(f"{name} has no column '{column}'. {suggestion(str(column), labels)}")
    if not 0 <= position < len(labels):
        raise UserError(f"{name} has no column {column}, since one counts from 1. {has}")
    return position


def _describe(number: int, label: str, cells: Sequence[str]) -> str:
    samples = [cell if len(cell) <= 40 else f"{cell[:37]}..." for cell in cells if cell][:2]
    return f"\n  {f'{number} {label[:40]}'.strip()}: {', '.join(map(repr, samples)) or 'blank'}"
