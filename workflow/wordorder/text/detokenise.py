"""Turn tokens back into a sentence as people write it.

Spacing follows from Unicode's properties, so one set of rules serves every tokeniser. The
detokenisers of sacremoses and Indic NLP misplace most quotation marks outside ASCII.
"""

import functools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Flag

import regex

from wordorder.config.sections import Language
from wordorder.text.casing import capitalised, ends_sentence
from wordorder.text.languages import resolved
from wordorder.text.normalise import INNER_SPACE
from wordorder.util.language_codes import base

Detokeniser = Callable[[Sequence[str]], str]


class _Joins(Flag):
    """The sides on which a token touches its neighbours."""

    NEITHER = 0
    LEFT = 1
    RIGHT = 2
    BOTH = 3


_QUOTE = regex.compile(r"[\p{Quotation_Mark}`--\p{East_Asian_Width=W}]", regex.V1)
_OPENING = regex.compile(r"[\p{Ps}¿¡#]")
_CLOSING = regex.compile(r"[\p{Pe}\p{Terminal_Punctuation}%٪‰…]+")
_CURRENCY = regex.compile(r"\p{Sc}")
# Scripts without spaces, and the full-width punctuation that brings its own.
_UNSPACED = regex.compile(
    r"[\p{Line_Break=SA}\p{Tibetan}\p{Javanese}\p{Balinese}\p{ea=W}\p{ea=F}\p{ea=H}]"
)
_WIDE = regex.compile(r"[\p{ea=W}\p{ea=F}\p{ea=H}]")

# What may close each quotation mark, in one language or another.
_CLOSERS = {"„": "“”", "‚": "‘’", "“": "”", "‘": "’", "«": "»", "»": "«»", "‹": "›", "›": "‹›"}
_CLOSERS |= {"`": "'`"}
# Moses cuts after the apostrophe in these, and before it in English.
_ELIDING = {"fr", "it"}
# Elsewhere it cuts on both sides, so that only the language tells one from a quotation mark.
_APOSTROPHE_INSIDE = {"be", "br", "ca", "cy", "ga", "gd", "mt", "oc", "sw", "tr", "uk", "uz"}
_STOPS = {",", ".", "?", "!"}
_CURRENCY_FIRST = {"en", "ga", "he", "ko", "mt"}


def _quotes(tokens: Sequence[str], code: str) -> dict[int, _Joins]:
    """Pair the quotation marks off, and give the side that each clings to, by its place."""
    places = [place for place, token in enumerate(tokens) if _QUOTE.fullmatch(token)]
    to_come = Counter(tokens[place] for place in places)
    joins: dict[int, _Joins] = {}
    opened: list[str] = []
    for place in places:
        token = tokens[place]
        before, after = tokens[place - 1] if place else "", "".join(tokens[place + 1 : place + 2])
        to_come[token] -= 1
        closes = [mark for mark in opened[-3:] if token in _CLOSERS.get(mark, mark)]
        # A quotation may have begun in an earlier line.
        ends = not after or _CLOSING.fullmatch(after)
        ends = ends or (token in "\"'”’" and before in _STOPS and to_come[token] % 2 == 0)
        if token == before and token in "'‘’`":
            joins[place] = joins[place - 1]  # Two single marks stand for a double one.
        elif closes:
            opened.remove(closes[-1])
            joins[place] = _Joins.LEFT
        elif (
            token in "'’"
            and before[-1:].isalnum()
            and _is_apostrophe(before, after, code, to_come[token])
        ):
            joins[place] = _Joins.BOTH if code != "en" and after[:1].isalpha() else _Joins.LEFT
        elif before and (ends or (token in "”’" and not to_come[token])):
            joins[place] = _Joins.LEFT
        else:
            opened.append(token)
            joins[place] = _Joins.RIGHT
    return joins


def _is_apostrophe(before: str, after: str, code: str, to_come: int) -> bool:
    """Judge a single mark that follows a word and closes no quotation."""
    if code == "en":
        return before.endswith(("s", "in")) and to_come % 2 == 0
    return code in _APOSTROPHE_INSIDE or not to_come or len(before) == 1 or len(after) == 1


def _joins(before: str, token: str, after: str, code: str, tokenizer: str | None) -> _Joins:
    """Place a token that is no quotation mark."""
    moses = tokenizer in ("moses", "moses-hyphens")
    if token in ("@-@", "/", "\\", "_", "@") or (token == "-" and not moses):
        return _Joins.BOTH
    if token == ":" and before[-1:].isdecimal() and after[:2].isdecimal():
        return _Joins.BOTH
    if token == ":" and after == "/":
        return _Joins.BOTH
    if code == "fr" and token in ("?", "!", ":", ";", "%"):
        return _Joins.NEITHER
    if _CLOSING.fullmatch(token):
        return _Joins.LEFT
    if _OPENING.fullmatch(token):
        return _Joins.RIGHT
    if _CURRENCY.fullmatch(token):
        first = code in _CURRENCY_FIRST or not before[-1:].isdecimal()
        return _Joins.RIGHT if first and after[:1].isdecimal() else _Joins.NEITHER
    if code == "en" and token.startswith("'") and token[1:2].isalpha():
        return _Joins.LEFT
    if code in _ELIDING and token.endswith("'") and after[:1].isalpha():
        return _Joins.RIGHT
    return _Joins.NEITHER


def _unspaced(before: str, token: str) -> bool:
    """Tell whether two tokens touch in a script without spaces.

    Chinese and Japanese also touch Latin words and numbers, which Thai and its like set apart.
    """
    sides = before[0], token[0]
    return all(map(_UNSPACED.match, sides)) or any(map(_WIDE.match, sides))


def _detruecased(tokens: Sequence[str], joins: Sequence[_Joins], code: str) -> Iterator[str]:
    """Give each sentence a capital, as Moses does, in any script and after any opening mark."""
    starts, previous = True, ""
    for token, join in zip(tokens, joins, strict=True):
        if any(map(str.isalnum, token)):
            yield capitalised(token, code) if starts else token
            starts = False
        else:
            yield token
            if previous in ("?", "!") and _QUOTE.fullmatch(token) and join is _Joins.LEFT:
                starts = False  # "Why?" she asked.
            elif len(token) == 1 and ends_sentence(token):
                starts = join is not _Joins.BOTH
            elif token == ",":
                starts = False
        previous = token


def _detokenise(language: Language, tokens: Sequence[str]) -> str:
    code, tokenizer = base(language.code), language.tokenizer
    padded = ["", *tokens, ""]
    joins = [
        _Joins.NEITHER if token.isalnum() else _joins(before, token, after, code, tokenizer)
        for before, token, after in zip(padded, tokens, padded[2:], strict=False)
    ]
    for place, join in _quotes(tokens, code).items():
        joins[place] = _Joins.NEITHER if code == "fr" and tokens[place] in "«»‹›" else join
    if language.truecase:
        tokens = list(_detruecased(tokens, joins, code))
    if tokenizer == "none":
        return " ".join(" ".join(tokens).replace(INNER_SPACE, " ").split())

    segmented = tokenizer in ("characters", "japanese", "kytea")
    parts = []
    for place, token in enumerate(tokens):
        touches = place == 0 or _Joins.RIGHT in joins[place - 1] or _Joins.LEFT in joins[place]
        if not touches and not (segmented and _unspaced(tokens[place - 1], token)):
            parts.append(" ")
        parts.append("-" if token == "@-@" else token)
    return "".join(parts)


def make_detokeniser(language: Language) -> Detokeniser:
    """Return a function from tokens to a sentence, with capitals if the language is truecased.

    Under `tokenizer: none` the tokens stay apart, as the user gave them.
    """
    return functools.partial(_detokenise, resolved(language))
