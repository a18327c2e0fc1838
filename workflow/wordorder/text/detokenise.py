"""Turn tokens back into a sentence as people write it.

Spacing follows from Unicode's properties, so one set of rules serves every tokeniser, and a
text's own `Conventions` correct them. The detokenisers of sacremoses and Indic NLP
misplace most quotation marks outside ASCII.
"""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntFlag
from typing import NamedTuple, TypeVar

import regex

from wordorder.config.sections import Language
from wordorder.text.languages import resolved
from wordorder.text.normalise import INNER_SPACE
from wordorder.text.truecase import capitalised, ends_sentence, is_word
from wordorder.util.language_codes import base

Choice = TypeVar("Choice")

_STRAIGHT = re.compile(r"(?<!\w)'\S(?:.*?\S)??'(?!\w)|'")
Detokeniser = Callable[[Sequence[str]], str]


@dataclass(frozen=True)
class Conventions:
    """Where a text departs from the rules of `detokenise`, which also names the contexts."""

    apostrophe: str = "'"
    inner_apostrophes: bool = False
    """Whether most single marks are inside words. It matters where tokenising cuts those."""
    capitals: dict[str, bool] = field(default_factory=dict)
    gaps: dict[str, str] = field(default_factory=dict)

    def spell(self, sentence: str) -> str:
        """Give apostrophes their form. A pair of single quotation marks stays."""

        def spelt(match: re.Match[str]) -> str:
            if len(text := match[0]) == 1:
                return self.apostrophe
            return f"'{text[1:-1].replace(text[0], self.apostrophe)}'"

        return sentence if self.apostrophe == "'" else _STRAIGHT.sub(spelt, sentence)


def choose(conventions: Mapping[str, Choice], contexts: Sequence[str], by_rule: Choice) -> Choice:
    """Follow the convention of the most specific context that has one."""
    return next((conventions[each] for each in reversed(contexts) if each in conventions), by_rule)


def default_conventions(language: Language) -> Conventions:
    """The conventions to use if there is no text to learn them from, or a folder stored none."""
    code, gaps = base(language.code), {}
    if code == "fr":
        gaps = {f"* {mark}": " " for mark in "?!:;%»›"} | {"« *": " ", "‹ *": " "}
        gaps |= {f"{side} :3": "" for side in "0a"}  # As in 10:30, where it joins both sides.
    elif code in ("en", "ga", "he", "ko", "mt"):
        gaps = {f"{sign} 0": "" for sign in "$£€¥₪₩₹"}
    inner = code in ("be", "br", "ca", "cy", "ga", "gd", "mt", "oc", "sw", "tr", "uk", "uz")
    return Conventions("'", inner, {":": False} if language.revision > 1 else {}, gaps)


class _Joins(IntFlag):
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
_STOPS = {",", ".", "?", "!"}


class Gap(NamedTuple):
    """The place before a token."""

    text: str
    """What the rules put there."""
    contexts: list[str]
    """The keys under which a convention may override that, the most general first."""


def _quotes(
    tokens: Sequence[str], language: Language, conventions: Conventions
) -> dict[int, _Joins]:
    """Pair the quotation marks off, and map each one's position to the side that it joins."""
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
        elif token in "'’" and (
            apostrophe := _apostrophe(before, after, to_come[token], language, conventions)
        ):
            joins[place] = apostrophe
        elif before and (ends or (token in "”’" and not to_come[token])):
            joins[place] = _Joins.LEFT
        else:
            opened.append(token)
            joins[place] = _Joins.RIGHT
    return joins


def _apostrophe(
    before: str, after: str, to_come: int, language: Language, conventions: Conventions
) -> _Joins:
    """Place a single mark that closes no quotation, if it is an apostrophe."""
    if not before[-1:].isalnum():
        return _Joins.NEITHER
    if base(language.code) == "en":
        return _Joins.LEFT if before.endswith(("s", "in")) and not to_come % 2 else _Joins.NEITHER
    if language.whole_words:
        return _Joins.NEITHER if to_come % 2 else _Joins.LEFT
    if conventions.inner_apostrophes or not to_come or len(before) == 1 or len(after) == 1:
        return _Joins.BOTH if after[:1].isalpha() else _Joins.LEFT
    return _Joins.NEITHER


def _joins(before: str, token: str, after: str, language: Language) -> _Joins:
    """Place a token that is no quotation mark."""
    moses = language.tokenizer in ("moses", "moses-hyphens")
    if language.whole_words and token in "@#" and after[:1].isalpha():
        return _Joins.NEITHER  # A handle or a hashtag would have been one token.
    if token in ("@-@", "/", "\\", "_", "@") or (token == "-" and not moses):
        return _Joins.BOTH
    if token == ":" and before[-1:].isdecimal() and after[:2].isdecimal():
        return _Joins.BOTH
    if token == ":" and after == "/":
        return _Joins.BOTH
    if _CLOSING.fullmatch(token):
        return _Joins.LEFT
    if _OPENING.fullmatch(token):
        return _Joins.RIGHT
    if _CURRENCY.fullmatch(token):
        first = not before[-1:].isdecimal()
        return _Joins.RIGHT if first and after[:1].isdecimal() else _Joins.NEITHER
    if moses and token.startswith("'") and token[1:2].isalpha():
        return _Joins.LEFT
    if moses and token.endswith("'") and after[:1].isalpha():
        return _Joins.RIGHT
    return _Joins.NEITHER


def _unspaced(before: str, token: str) -> bool:
    """Tell whether two tokens touch in a script without spaces.

    Chinese and Japanese also touch Latin words and numbers, which Thai and its like set apart.
    """
    sides = before[0], token[0]
    return all(map(_UNSPACED.match, sides)) or any(map(_WIDE.match, sides))


def _placed(tokens: Sequence[str], language: Language, conventions: Conventions) -> list[_Joins]:
    padded = ["", *tokens, ""]
    joins = [
        _Joins.NEITHER if token.isalnum() else _joins(before, token, after, language)
        for before, token, after in zip(padded, tokens, padded[2:], strict=False)
    ]
    for place, join in _quotes(tokens, language, conventions).items():
        joins[place] = join
    return joins


def _kind(token: str) -> str:
    """Let `0` stand for a number, `a` for a word, and a mark for itself."""
    return "0" if token[0].isdecimal() else "a" if is_word(token) else token


def gaps(tokens: Sequence[str], language: Language, conventions: Conventions) -> Iterator[Gap]:
    """Yield the gap before each token but the first."""
    joins, kinds = _placed(tokens, language, conventions), list(map(_kind, tokens))
    segmented = language.tokenizer in ("characters", "icu", "japanese", "kytea")
    # Tell opening quotation marks from closing ones.
    sides = [k if k in ("0", "a") else f"{k}{j.value}" for k, j in zip(kinds, joins, strict=True)]
    kinds.append("")  # Beyond either end of the line.
    for i, j in itertools.pairwise(range(len(tokens))):
        touches = joins[i] & _Joins.RIGHT or joins[j] & _Joins.LEFT
        unspaced = segmented and _unspaced(tokens[i], tokens[j])
        contexts = []
        if not kinds[i] == kinds[j] == "a":
            pair, before, after = f"{sides[i]} {sides[j]}", kinds[i - 1], kinds[j + 1]
            # Skip contexts like `a *`: too many things can follow a word for one convention.
            contexts = [c for c in (f"* {kinds[j]}", f"{kinds[i]} *") if c.strip("* a0")]
            contexts += [f"{kinds[i]} {kinds[j]}", pair]
            contexts += [f"{before} {pair} *", f"* {pair} {after}"]
            contexts += [f"{sides[i]} ={tokens[j].lower()}", f"={tokens[i].lower()} {sides[j]}"]
        yield Gap("" if touches or unspaced else " ", contexts)


def starts(
    tokens: Sequence[str], language: Language, conventions: Conventions
) -> Iterator[tuple[int, bool, list[str]]]:
    """Yield each word that may begin a sentence, whether the rules think so, and its contexts."""
    begins, marks, first = True, "", True
    joins = _placed(tokens, language, conventions)
    for place, (token, join) in enumerate(zip(tokens, joins, strict=True)):
        if is_word(token):
            if first:
                yield place, begins, []
            elif ends := list(filter(ends_sentence, marks)):
                yield place, begins, [ends[-1], f"{marks} "] if begins else [f"{marks} "]
            begins, marks, first = False, "", False
            continue
        if marks[-1:] in ("?", "!") and _QUOTE.fullmatch(token) and join is _Joins.LEFT:
            begins = False  # "Why?" she asked.
        elif len(token) == 1 and ends_sentence(token):
            begins = join is not _Joins.BOTH
        elif token == ",":
            begins = False
        marks += token


def _detokenise(language: Language, conventions: Conventions, tokens: Sequence[str]) -> str:
    words = list(tokens)
    beginnings = starts(tokens, language, conventions) if language.truecase else ()
    for place, begins, contexts in beginnings:
        if choose(conventions.capitals, contexts, begins):
            words[place] = capitalised(words[place], language.code)
    if language.tokenizer == "none":
        return " ".join(" ".join(words).replace(INNER_SPACE, " ").split())
    found = gaps(tokens, language, conventions)
    between = ["", *(choose(conventions.gaps, gap.contexts, gap.text) for gap in found)]
    spelt = ("-" if word == "@-@" else word for word in words)
    return conventions.spell("".join(map(str.__add__, between, spelt)))


def make_detokeniser(language: Language, conventions: Conventions | None = None) -> Detokeniser:
    """Return a function from tokens to a sentence, with capitals if the language is truecased.

    Under `tokenizer: none` the tokens stay apart, as the user gave them.
    """
    conventions = conventions or default_conventions(language)
    return functools.partial(_detokenise, resolved(language), conventions)
