"""The layer that `text.repair` puts around a tokeniser, so that words stay whole in every script.

First, invisible characters are removed. Then each character that the tokeniser would misjudge is
replaced by a substitute, and the cuts in that text are applied to the real one. Last, cuts inside
a grapheme, a word or a number are undone.
"""

import functools
from collections.abc import Callable

import regex

from wordorder.text.normalise import normalise

# Scripts without spaces give no sign of where an address ends, so it has none of their letters.
_PART = r"[[\w]--[\p{Line_Break=SA}\p{ea=W}\p{ea=F}\p{ea=H}]]"
_IN_URL = rf"(?: [{_PART}\-.~:/?\#@!$&*+,;=%] | \( {_PART}* \) )"
ADDRESS = regex.compile(
    rf"""(?<! {_PART} ) (?:
        (?: [A-Za-z]{{2,9}}:// | (?i:www)\. | (?:[A-Za-z0-9-]{{1,63}}\.){{1,5}} [a-z]{{2,9}}/ )
            {_IN_URL}* (?<= [{_PART}/=)] )
      | [{_PART}.+\-]{{1,64}} @ [{_PART}\-]+ (?: \. [{_PART}\-]+ )+
      | (?<!&) [@\#] \d*+ {_PART}+ (?: @ {_PART}+ (?: \. {_PART}+ )+ )?
    )""",
    regex.V1 | regex.VERBOSE,
)
SIGN = regex.compile(r"[@#/]|(?i:www)\.")
"""Every address has one of these, and searching for them is far quicker."""
Tokeniser = Callable[[str], list[str]]


def is_address(token: str) -> bool:
    return not token.isalnum() and bool(SIGN.search(token) and ADDRESS.fullmatch(token))


def _pattern(text: str) -> regex.Pattern[str]:
    return regex.compile(text, regex.V1 | regex.VERBOSE)


_UNSEEN = r"[\p{Default_Ignorable_Code_Point}\p{Cf}]"
# These choose the shape of the character before them: joiners, Mongolian's vowel separator,
# variation selectors, and the tags that spell a flag.
_JOINERS = r"[\p{Join_Control}\u180e]"
_SHAPERS = rf"[{_JOINERS}\p{{Variation_Selector}}\U000e0020-\U000e007f]"

_UNTIDY = _pattern(
    rf"[{_UNSEEN}\u2800] (?<![\p{{L}}\p{{M}}] \p{{Join_Control}}) | (?<![^\ ]) \p{{M}}"
)
# Scripts with no spaces may part their words with a zero-width one. U+2800 is Braille's space.
_HIDDEN_SPACE = _pattern(r"(?<=\p{Line_Break=SA}) \u200b+ (?!\p{M}) | \u2800")
_INVISIBLE = _pattern(
    rf"""[{_UNSEEN}--{_SHAPERS}--\p{{Prepended_Concatenation_Mark}}]
    | \p{{Prepended_Concatenation_Mark}} (?![[\p{{L}}\p{{N}}]--{_UNSEEN}])"""
)
_LOOSE = _pattern(
    rf"""^ [\p{{M}}{_SHAPERS}\ ]+
    | (?<=\ ) {_SHAPERS}+
    | (?<![\p{{L}}\p{{M}}\p{{So}}\p{{Emoji_Modifier}}{_JOINERS}]) {_JOINERS}+"""
)
_SPACE_BEFORE_MARK = _pattern(r"(?<!\ ) \ ++ (?=\p{M})")

_INNER_APOSTROPHE = _pattern(r"(?<=[\p{LC}\d]\p{M}*) [’＇] (?=\p{LC})")
_INSEPARABLE = _pattern(
    r"""[\p{M}\p{GCB=Extend}\p{GCB=SpacingMark}\p{Join_Control}\u180e]
    | (?<=[\p{GCB=Prepend}\u180e])
    | (?<=\u200d) \p{Extended_Pictographic}
    | (?<=(?<!\p{Regional_Indicator}) (?:\p{Regional_Indicator}{2}){0,99} \p{Regional_Indicator})
      \p{Regional_Indicator}
    # Words of an alphabet with case, also in the midst of Chinese or Japanese
    | (?<=\p{LC}\p{M}*) \p{LC}
    # Catalan's col·legi, and Hebrew's abbreviations
    | (?<=[\p{LC}\p{Hebrew}]) [·״] [\p{LC}\p{Hebrew}]
    | (?<=[\p{LC}\p{Hebrew}] [·״]) [\p{LC}\p{Hebrew}]
    """
)
_IN_WORD = r"[\p{Word_Break=ALetter}\p{Hebrew}\p{M}--\p{P}--\p{S}]"
# Finnish USA:n and 2:lla, German Lehrer*innen, and Hebrew's abbreviations
_INNER_MARK = rf"""(?<=[\p{{LC}}\p{{Sc}}\d%]) : (?=\p{{Ll}}) | (?<={_IN_WORD}) [_*‧] (?={_IN_WORD})
    | (?<=\p{{Hebrew}}) ["”] (?=\p{{Hebrew}}\b)"""
# A mark that must close a quotation is no apostrophe, as in Kannada's ‘ಮನೆ’ಯಲ್ಲಿ.
_CLOSER = r"(?<= (?<!\w) ['‘] [^'‘’]{1,200}) ['’] (?! [^'’]{0,200} ['’])"
_INNER_QUOTE = rf"(?<=[{_IN_WORD}\d]) (?=['‘’`´׳] {_IN_WORD}) (?!{_CLOSER}) ."
_FRACTION = _pattern(r"(?<=\d) [¼-¾⅐-⅞]")
_DECIMAL_MARKS = ".,٫٬．"
_LETTER = _pattern(r"[\p{L}\p{M}\p{Word_Break=ALetter}\p{Join_Control}--\p{So}]")


def visible(line: str) -> str:
    """Remove what cannot be seen, and the space between a combining mark and its letter."""
    if line.isascii() or not _UNTIDY.search(line):
        return line
    line = _INVISIBLE.sub("", _HIDDEN_SPACE.sub(" ", line))
    return normalise(_SPACE_BEFORE_MARK.sub("", _LOOSE.sub("", line)))


def _plain_apostrophes(line: str) -> str:
    """Write ’ as ', unless it may close a quotation."""
    if "’" not in line and "＇" not in line:
        return line
    line = _INNER_APOSTROPHE.sub("'", line)
    return line if "‘" in line or "‚" in line else line.replace("’", "'")


class _Substitutes(dict[int, str]):
    """A table for `str.translate` that is filled as characters come up."""

    def __init__(self, substitute: Callable[[str], str]) -> None:
        self._substitute = substitute

    def __missing__(self, point: int) -> str:
        self[point] = self._substitute(chr(point))
        return self[point]


@functools.cache
def _known_to_moses() -> frozenset[str]:
    from sacremoses import MosesTokenizer

    return frozenset(MosesTokenizer.IsAlnum)


def _for_moses(character: str) -> str:
    """sacremoses cuts around each letter, mark or digit that its own lists lack."""
    if character in _known_to_moses():
        return character
    if character.isdecimal():
        return "0"
    if _LETTER.match(character):
        return "ø" if character.islower() else "א"
    return character


def _for_indic(character: str) -> str:
    """Indic NLP cuts only at the punctuation that it lists, and joins numbers across spaces."""
    if character == " ":
        return character
    return "a" if character.isalnum() or _LETTER.match(character) else "!"


def _word_keeper(cuts_clitics: bool) -> Callable[[str, str], tuple[str, set[int]]]:
    """Return a function that hides a line's addresses, and lists the places not to cut at."""
    inner = _pattern(_INNER_MARK if cuts_clitics else f"{_INNER_MARK} | {_INNER_QUOTE}")
    any_mark = _pattern(r"""[:_*‧"”'‘’`´׳] \w""")

    def keep(line: str, shown: str) -> tuple[str, set[int]]:
        shown = _FRACTION.sub("0", shown)
        marks = inner.finditer(line) if any_mark.search(line) else ()
        inside = {place for mark in marks for place in mark.span()}
        for address in ADDRESS.finditer(line) if SIGN.search(line) else ():
            start, end = address.span()
            shown = shown[:start] + "A" * (end - start) + shown[end:]
            inside.update(range(start + 1, end))
        return shown, inside

    return keep


def repaired(split: Tokeniser, tokenizer: str, whole_words: bool, cuts_clitics: bool) -> Tokeniser:
    """Wrap the function `split`, which is the tokeniser of that name.

    One that `cuts_clitics` means to cut at an apostrophe, as in `l' eau` and `didn 't`.
    """
    if tokenizer == "none":
        return lambda line: split(visible(line))
    substitute = {"moses": _for_moses, "moses-hyphens": _for_moses, "indic": _for_indic}
    table = _Substitutes(substitute[tokenizer]) if tokenizer in substitute else None
    # Indic NLP means to keep dates and times whole too.
    marks = _DECIMAL_MARKS + ":/" if tokenizer == "indic" else _DECIMAL_MARKS
    in_number = _pattern(rf"(?<=\d) [{marks}] \d | (?<=\d [{marks}]) \d")
    keep = _word_keeper(cuts_clitics)

    def tokenise(line: str) -> list[str]:
        shown = line = visible(line)
        if table is not None:
            line = _plain_apostrophes(line)
            # sacremoses would turn this word of its own into a full stop.
            shown = line.translate(table).replace("DOTMULTI", "DOTMULTX")
        shown, inside = keep(line, shown) if whole_words else (shown, set())
        tokens: list[str] = []
        at = 0
        for piece in split(shown):
            spaced = at == 0 or shown.startswith(" ", at)
            at += shown.startswith(" ", at)
            # Any other piece was written for one character, as Moses' @-@ is.
            length = len(piece) if shown.startswith(piece, at) else 1
            token = line[at : at + length] if length == len(piece) else piece
            if not spaced and (
                at in inside or _INSEPARABLE.match(line, at) or in_number.match(line, at)
            ):
                tokens[-1] += token
            else:
                tokens.append(token)
            at += length
        return tokens

    return tokenise
