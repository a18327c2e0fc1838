"""Tell which language a column's name, a field's path or an XML tag stands for."""

import operator
import re
from collections.abc import Sequence

from wordorder.text.languages import code_for_name, is_iso_639, subtags

_FILLERS = {"", "text", "sentence", "sentences", "translation", "words"}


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

    A wider or narrower tag counts only if no label has the language's own, and if it is not
    another language's own.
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
