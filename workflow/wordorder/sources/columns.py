"""Decide which column or field of a table holds each language, or else ask."""

import itertools
from collections.abc import Sequence

from wordorder.errors import UserError, suggestion
from wordorder.sources.language_labels import is_language, label_words, named_for
from wordorder.sources.options import Options
from wordorder.sources.prose import not_running_text
from wordorder.text.normalise import normalise

Table = Sequence[Sequence[str]]

_ROLES = (("source", "src"), ("target", "tgt", "trg"))
_REFERENCE = ("reference", "ref")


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
    if doubt := _doubt(ways, named_for(labels, options.languages), columns):
        raise UserError(
            f"{name}: {doubt}. {has}\nSay which hold {' and '.join(options.languages)}, by number "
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
        rivals = [i for i in prose if not (is_language(labels[i]) or labels[i].lower() in known)]
        found = list({*named, *rivals}) if named else prose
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


def _doubt(ways: Sequence[Sequence[int]], named: list[list[int]], columns: Table) -> str | None:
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
