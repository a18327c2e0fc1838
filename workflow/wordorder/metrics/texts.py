"""Users' hypotheses and references: read them, and notice when they are not in one form."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from wordorder.errors import UserError
from wordorder.sources.read import read_sentences
from wordorder.sources.together import in_step_to_last_text
from wordorder.util.files import PathLike

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 1000, 1000
# Raw text may have a space before other marks, as in French `quoi ?` and Hindi `है ।`.
_DETACHED = regex.compile(r"(?<=\S )[.,。、，،](?!\S)")
_ATTACHED = regex.compile(r"[\p{L}\p{M}](?:[.,?!।،](?!\S)|[。、，])")


class Named(NamedTuple):
    """Sentences, and what messages call them."""

    name: str
    lines: Sequence[str]


def read_texts(
    references: Sequence[PathLike],
    outputs: Sequence[PathLike],
    encoding: str | None,
    language: str | None,
    column: str | None = None,
) -> list[Named]:
    """Read line-aligned files, the references first, less the blank lines at their end."""
    paths = [*references, *outputs]
    streams = [read_sentences(p, encoding, language, column, "reference") for p in references]
    streams += [read_sentences(p, encoding, language, column, "output") for p in outputs]
    rows = list(in_step_to_last_text(streams, paths))
    if not rows:
        raise UserError(f"{' and '.join(map(str, paths))} are empty, so there is nothing to score.")
    columns = zip(paths, zip(*rows, strict=True), strict=True)
    return [Named(str(path), lines) for path, lines in columns]


def same_words(lines: Sequence[str], others: Sequence[str]) -> bool:
    return all(a == b or a.split() == b.split() for a, b in zip(lines, others, strict=False))


def not_segmented(name: str, option: str) -> str:
    return f"{name} is not segmented into words, so a whole clause counts as one. Add {option}."


def looks_tokenised(lines: Sequence[str]) -> bool | None:
    """Tell from the stops and commas whether text is tokenised; None where they do not say."""
    sample = "\n".join(line[:_SAMPLE_CHARACTERS] for line in lines[:_SAMPLE_LINES])
    detached, attached = len(_DETACHED.findall(sample)), len(_ATTACHED.findall(sample))
    if max(detached, attached) <= 3 * min(detached, attached):
        return None
    return detached > attached


def mismatch(first: Named, second: Named) -> str | None:
    """Return a sentence that says so, if one text looks tokenised and the other raw."""
    looks = looks_tokenised(first.lines), looks_tokenised(second.lines)
    if set(looks) != {True, False}:
        return None
    tokenised, raw = (first, second) if looks[0] else (second, first)
    return f"{tokenised.name} looks tokenised but {raw.name} does not, which worsens the scores."
