"""Where sentences begin, and how a language's letters change case."""

import functools
from collections.abc import Callable, Iterable, Iterator

import regex

from wordorder.config.sections import Language
from wordorder.text.addresses import is_address
from wordorder.util.language_codes import base

_MOSES_ENDS = frozenset(".:?!")
_MOSES_OPENERS = frozenset("([\"'")
_TERMINAL = regex.compile(r"[:\p{Sentence_Terminal}]")
# The languages for which Unicode pairs I with ı, and İ with i.
_DOTLESS_I = {"az", "azj", "tr"}


def is_markup(token: str) -> bool:
    """Tell whether Moses would read the token as a tag or as factors."""
    return "|" in token or (token[0] == "<" and token[-1] == ">" and len(token) > 2)


@functools.cache
def ends_sentence(character: str) -> bool:
    return bool(_TERMINAL.match(character))


def is_word(token: str) -> bool:
    return token.isalnum() or any(map(str.isalnum, token))


def _leads_in(token: str) -> bool:
    """Tell whether a token may stand before a sentence's first word, as a quote or a dash may."""
    return token not in (",", ";") and not is_word(token)


def with_starts(tokens: Iterable[str], repair: bool) -> Iterator[tuple[str, bool]]:
    """Pair each token with whether it begins a sentence, where a capital says nothing.

    Moses knows four ends and four opening marks. With `repair`, those of every script count.
    """
    starts = True
    for token in tokens:
        yield token, starts
        if len(token) == 1 and (ends_sentence(token) if repair else token in _MOSES_ENDS):
            starts = True
        elif starts and not is_markup(token):
            starts = _leads_in(token) if repair else token in _MOSES_OPENERS


def lower_case(language: Language) -> Callable[[str], str]:
    if language.repair and base(language.code) in _DOTLESS_I:
        return lambda word: word.replace("İ", "i").replace("I", "ı").lower()
    return str.lower


def capitalised(word: str, code: str) -> str:
    """Give a word a capital, unless it has one already, as `iPhone` does, or is an address."""
    if not word.islower() or is_address(word):
        return word
    if word.startswith("i") and base(code) in _DOTLESS_I:
        return f"İ{word[1:]}"
    if word.startswith("ij") and base(code) == "nl":
        return f"IJ{word[2:]}"
    return word[0].title() + word[1:]
