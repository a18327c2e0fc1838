"""Truecasing as Moses does it: a sentence's first word gets the case that it has elsewhere."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Self

import regex

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.text.languages import resolved
from wordorder.text.repairs import is_address
from wordorder.util.files import PathLike, read_lines, write_lines
from wordorder.util.language_codes import base
from wordorder.util.parallel import ordered_map

_MOSES_ENDS = frozenset(".:?!")
_MOSES_OPENERS = frozenset("([\"'")
_TERMINAL = regex.compile(r"[:\p{Sentence_Terminal}]")
# The languages for which Unicode pairs I with ı, and İ with i.
_DOTLESS_I = {"az", "azj", "tr"}
_FORM = re.compile(r"(\S+) \((\d+)(?:/\d+)?\)(?: |$)")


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


class Truecaser:
    """Holds how often each form of a word was seen inside a sentence, the usual form first."""

    def __init__(self, words: Iterable[Mapping[str, int]], language: Language) -> None:
        self._words = list(words)
        self._repair, self._lower = language.repair, lower_case(language)
        usual = (next(iter(forms)) for forms in self._words)
        # An address keeps its case, so it has no usual form.
        cased = (form for form in usual if not (language.whole_words and is_address(form)))
        self._usual = {self._lower(form): form for form in cased if not is_markup(form)}
        self._known = {form for forms in self._words for form in forms}

    @classmethod
    def learn(cls, sentences: Iterable[Sequence[str]], language: Language) -> Self:
        marked = (with_starts(tokens, language.repair) for tokens in sentences)
        counts = Counter(token for tokens in marked for token, starts in tokens if not starts)
        lower = lower_case(language)
        words: defaultdict[str, dict[str, int]] = defaultdict(dict)
        # Of two equally common forms, the lower-case one comes first.
        for form in sorted(counts, key=lambda form: (counts[form], form), reverse=True):
            if form.lower() != form.upper() and not is_markup(form):
                words[lower(form)][form] = counts[form]
        return cls(words.values(), language)

    @classmethod
    def load(cls, path: PathLike, language: Language) -> Self:
        """Read a model in Moses' format, with lines like `the (90/100) The (10)`."""
        words = [{form: int(n) for form, n in _FORM.findall(line)} for line in read_lines(path)]
        if {} in words:
            raise UserError(f"{path}, line {words.index({}) + 1} is damaged. Copy the file again.")
        return cls(words, language)

    def save(self, path: PathLike) -> None:
        write_lines(path, map(_entry, self._words))

    def __call__(self, tokens: list[str]) -> list[str]:
        """Give the usual form to first words and to forms never seen; leave the rest alone."""
        usual, lower = self._usual, self._lower
        return [
            usual.get(lower(token), token) if starts or token not in self._known else token
            for token, starts in with_starts(tokens, self._repair)
        ]


def _entry(forms: Mapping[str, int]) -> str:
    (usual, count), *others = forms.items()
    rest = "".join(f" {form} ({n})" for form, n in others)
    return f"{usual} ({count}/{sum(forms.values())}){rest}"


def _side(row: str, column: int) -> list[str]:
    return row.split("\t")[column].split()


def learn_truecaser(rows: PathLike, column: int, truecaser: PathLike, language: Language) -> None:
    """Learn from one side of a rows file. A language that is not truecased gets an empty model."""
    lines = read_lines(rows) if resolved(language).truecase else ()
    Truecaser.learn((_side(row, column) for row in lines), language).save(truecaser)


def truecase_column(
    rows: PathLike,
    column: int,
    truecaser: PathLike,
    text: PathLike,
    language: Language,
    workers: int,
) -> None:
    """Write one side of a rows file, truecased, a sentence a line."""
    truecase = Truecaser.load(truecaser, language)

    def truecase_row(row: str) -> str:
        return " ".join(truecase(_side(row, column)))

    write_lines(text, ordered_map(truecase_row, read_lines(rows), workers))
