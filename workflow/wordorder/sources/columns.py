"""Decide which column, field or language tag of a file holds each language."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass

from wordorder.errors import UserError, suggestion
from wordorder.text.codes import base
from wordorder.text.normalise import normalise

_NAMES = """
    amharic:am arabic:ar assamese:as bengali:bn bulgarian:bg burmese:my catalan:ca chinese:zh
    croatian:hr czech:cs danish:da deutsch:de dutch:nl englisch:en english:en español:es
    estonian:et finnish:fi français:fr french:fr german:de greek:el gujarati:gu hausa:ha hebrew:he
    hindi:hi hungarian:hu icelandic:is indonesian:id irish:ga italian:it japanese:ja kannada:kn
    kazakh:kk khmer:km korean:ko latvian:lv lithuanian:lt malay:ms malayalam:ml marathi:mr
    nepali:ne norwegian:no odia:or oriya:or persian:fa polish:pl portuguese:pt punjabi:pa
    romanian:ro russian:ru sanskrit:sa serbian:sr sinhala:si slovak:sk slovenian:sl spanish:es
    swahili:sw swedish:sv tagalog:tl tamil:ta telugu:te thai:th turkish:tr ukrainian:uk urdu:ur
    vietnamese:vi welsh:cy zulu:zu 日本語:ja 英語:en
"""
_CODES = dict(re.findall(r"(\w+):(\w+)", _NAMES))
_FILLERS = {"", "text", "sentence", "sentences", "translation", "words"}
_ROLES = ({"source", "src"}, {"target", "tgt", "trg"})


@dataclass(frozen=True)
class Options:
    """The settings of a source that say how to read one of its files."""

    languages: Sequence[str]
    columns: Sequence[int | str] | None = None
    header: bool | None = None
    delimiter: str | None = None
    encoding: str | None = None


def _words(label: str) -> list[str]:
    return [word for word in re.split(r"[-_./() ]", label.strip().lower()) if word not in _FILLERS]


def _subtags(label: str) -> list[str]:
    """Return a label's language, then any script and region; nothing if it reads like prose."""
    first, *rest = _words(label) or [""]
    if len(first) < 2 or not re.fullmatch(r"([a-z]{4} ?)?([a-z]{2}|\d{3})?", " ".join(rest)):
        return []
    return [_CODES.get(first) or base(first), *rest]


def _related(tag: Sequence[str], other: Sequence[str]) -> bool:
    return bool(tag) and all(a == b for a, b in zip(tag, other, strict=False))


def match_languages(labels: Sequence[str], languages: Sequence[str]) -> list[int | None]:
    """Find each language among labels such as `en-US`, `eng`, `English` or `translation.en`.

    The same tag is preferred to a wider or narrower one, and no label serves two languages.
    """
    tags = [_subtags(label) for label in labels]
    wanted = [[base(code), *re.split("[-_]", code.lower())[1:]] for code in languages]
    found: list[int | None] = [None] * len(languages)
    for fits in (operator.eq, _related):
        for side, want in enumerate(wanted):
            if found[side] is None:
                free = (i for i, tag in enumerate(tags) if i not in found and fits(tag, want))
                found[side] = next(free, None)
    return found


def guess_columns(labels: Sequence[str], languages: Sequence[str]) -> list[int] | None:
    """Return the positions of the labels that name the languages, or else source and target."""
    found = [position for position in match_languages(labels, languages) if position is not None]
    if len(found) == len(languages):
        return found
    if len(languages) == 1:
        found = [i for i, label in enumerate(labels) if label.lower() in ("text", "sentence")]
    else:
        words = [" ".join(_words(label)) for label in labels]
        found = [i for role in _ROLES for i, word in enumerate(words) if word in role]
    return found if len(found) == len(languages) else None


def find_label(column: str, labels: Sequence[str]) -> int | None:
    """Return the position of a named column, minding case only where that tells two apart."""
    for fold in (normalise, lambda label: normalise(label).casefold()):
        if fold(column) in (folded := [fold(label) for label in labels]):
            return folded.index(fold(column))
    return None


def choose_columns(labels: Sequence[str], options: Options, name: str) -> list[int]:
    """Return each language's position among the labels: as `columns` says, or as is plain."""
    count = len(options.languages)
    if options.columns is None:
        if guessed := guess_columns(labels, options.languages):
            return guessed
        if len(labels) == count:
            return list(range(count))
        raise UserError(
            f"{name} has {_describe(labels)}. Say which hold {' and '.join(options.languages)}, "
            f"as in `columns: {list(range(1, count + 1))}`."
        )
    positions = []
    for column in options.columns:
        position = column - 1 if isinstance(column, int) else find_label(column, labels)
        if position is None:
            raise UserError(f"{name} has no column '{column}'. {suggestion(str(column), labels)}")
        if not 0 <= position < len(labels):
            raise UserError(
                f"{name} has no column {column}, but {_describe(labels)}. `columns:` counts from 1."
            )
        positions.append(position)
    return positions


def _describe(labels: Sequence[str]) -> str:
    shown = (label if len(label) <= 40 else f"{label[:37]}..." for label in labels[:12])
    listing = ", ".join(f"{number} {label!r}" for number, label in enumerate(shown, 1))
    return f"{len(labels)} column{'s' * (len(labels) != 1)} ({listing})"
