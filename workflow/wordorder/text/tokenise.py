"""Split normalised lines into tokens, each language with the tool that its field uses."""

import functools
import html
import html.entities
import itertools
import os
import re
import shutil
import subprocess
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path

import regex

from wordorder.config.sections import Language
from wordorder.errors import UserError, needing_extra
from wordorder.text.languages import resolved, subtags, warn_if_unknown
from wordorder.text.normalise import INNER_SPACE, normalise
from wordorder.text.repairs import Tokeniser, repaired, visible
from wordorder.util.files import PathLike, read_lines, write_lines
from wordorder.util.language_codes import base
from wordorder.util.parallel import ordered_map

_NON_JOINER, _JOINER = "\u200c", "\u200d"
# These only steer how right-to-left text is shown, and would become invisible tokens.
_DIRECTION_MARKS = re.compile(r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
ENTITY = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|\w+;)")
_LATIN_WORD_OR_CHARACTER = regex.compile(r"(?:(?=[\p{Latin}\d])\X)+|\X")
_MARK_HOLDER = "◌"


def unescape(line: str) -> str:
    """Undo one round of escaping. `html.unescape` alone would also rewrite `this&not that`."""

    def character(match: re.Match[str]) -> str:
        if match[1].startswith("#"):
            return html.unescape(match[0])
        return html.entities.html5.get(match[1], match[0])

    return normalise(ENTITY.sub(character, line)) if "&" in line else line


def _without_loose_joiners(tokens: list[str]) -> list[str]:
    """Remove joiners that join nothing, which would give one word two spellings.

    A joiner that ends a word stays: in Malayalam it makes another letter.
    """
    trimmed = (token.lstrip(_NON_JOINER + _JOINER).rstrip(_NON_JOINER) for token in tokens)
    return [token for token in trimmed if token]


def _moses(language: str, hyphens: bool = False) -> Tokeniser:
    from sacremoses import MosesTokenizer

    moses = MosesTokenizer(language)
    # Moses would cut a word at a joiner.
    symbol, padded = moses.PAD_NOT_ISALNUM
    moses.PAD_NOT_ISALNUM = re.compile(f"(?![{_NON_JOINER}{_JOINER}]){symbol.pattern}"), padded
    is_plain = frozenset(moses.IsAlnum).issuperset
    # sacremoses builds these large sets anew at each full stop.
    moses.islower = frozenset(moses.IsLower).issuperset
    letters = frozenset(moses.IsAlpha)
    moses.isanyalpha = lambda text: not letters.isdisjoint(text)

    @functools.lru_cache(maxsize=200_000)
    def between(before: str, stretch: str, after: str) -> list[str]:
        tokens = moses.tokenize(f"{before} {stretch} {after}", hyphens, escape=False)
        return tokens[len(before) : len(tokens) - len(after)]

    def tokenise(line: str) -> list[str]:
        # For speed, only runs of words with punctuation go to Moses, and are cached. All that it
        # needs of their context is whether words precede, and the character that follows.
        words, end = line.split(), 0
        tokens: list[str] = []
        for plain, group in itertools.groupby(words, is_plain):
            stretch = list(group)
            end += len(stretch)
            if not plain:
                after = ""
                if end < len(words):
                    after = words[end][0] if stretch[-1].endswith(".") else "a"
                stretch = between("a" if tokens else "", " ".join(stretch), after)
            tokens += stretch
        return tokens

    return tokenise


def _indic(language: str) -> Tokeniser:
    from indicnlp.tokenize.indic_tokenize import trivial_tokenize

    return lambda line: trivial_tokenize(line, language) if line else []


def _japanese() -> Tokeniser:
    with needing_extra("ja", "Japanese"):
        import fugashi
        import unidic_lite

    # Naming the dictionary keeps fugashi from preferring another that happens to be installed.
    folder = unidic_lite.DICDIR
    tagger = fugashi.GenericTagger(f'-Owakati -r "{folder}/mecabrc" -d "{folder}"')
    return lambda line: tagger.parse(line).split()


def _icu(language: str) -> Tokeniser:
    from icu4py.breakers import WordBreaker

    return lambda line: [word for part in WordBreaker(line, language) for word in part.split()]


def _characters(line: str) -> list[str]:
    return [token for word in line.split() for token in _LATIN_WORD_OR_CHARACTER.findall(word)]


class _Kytea:
    """Talks to the `kytea` program a line at a time, so that its model is loaded only once."""

    def __init__(self, model: str | None) -> None:
        if model is None or not Path(model).is_file():
            problem = "none is set" if model is None else f"{model} is not a file"
            raise UserError(
                f"`tokenizer: kytea` needs a model, but {problem}. "
                "Name one in `kytea_model:`, or use `tokenizer: japanese`."
            )
        if shutil.which("kytea") is None:
            raise UserError(
                "`tokenizer: kytea` needs the program `kytea`, which is not on the PATH. "
                "Install KyTea, or use `tokenizer: japanese`."
            )
        self._model = model
        # Forked workers must not share a pipe, so each process starts its own program.
        self._programs: dict[int, subprocess.Popen[str]] = {}

    def _program(self) -> subprocess.Popen[str]:
        if os.getpid() not in self._programs:
            command = ["kytea", "-model", self._model, "-notags", "-out", "tok"]
            pipe = subprocess.PIPE
            program = subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8")
            weakref.finalize(self, program.communicate)
            self._programs[os.getpid()] = program
        return self._programs[os.getpid()]

    def __call__(self, line: str) -> list[str]:
        program = self._program()
        assert program.stdin
        assert program.stdout
        try:
            print(line, file=program.stdin, flush=True)
            answer = program.stdout.readline()
        except BrokenPipeError:
            answer = ""
        if not answer:
            raise UserError(
                f"`kytea` stopped with status {program.wait()}. "
                f"Check that {self._model} is a UTF-8 model for this version of KyTea."
            )
        return answer.split()


def make_tokeniser(language: Language) -> Tokeniser:
    """Return a function from a normalised line to its tokens, with entities undone once.

    `moses-hyphens` also cuts `a-b` into `a @-@ b`, as Moses' option -a does.
    `icu` finds words by ICU's dictionaries, and `characters` keeps only Latin words and numbers
    whole. `none` is for text that is tokenised already.
    """
    tokenizer = str(resolved(language).tokenizer)
    code = subtags(language.code)[0] if language.repair else base(language.code)
    builders: dict[str, Callable[[], Tokeniser]] = {
        "moses": lambda: _moses(code),
        "moses-hyphens": lambda: _moses(code, hyphens=True),
        "indic": lambda: _indic(code),
        "japanese": _japanese,
        "kytea": lambda: _Kytea(language.kytea_model),
        "icu": lambda: _icu(code),
        "characters": lambda: _characters,
        "none": lambda: str.split,
    }
    split = builders[tokenizer]()
    if language.repair:
        cuts_clitics = tokenizer.startswith("moses") and code in ("en", "fr", "it")
        split = repaired(split, tokenizer, language.whole_words, cuts_clitics)
    if tokenizer == "none":
        return lambda line: split(unescape(line))

    def tokenise(line: str) -> list[str]:
        line, marks = _DIRECTION_MARKS.subn("", unescape(line))
        tokens = split(normalise(line) if marks else line)
        return _without_loose_joiners(tokens) if _NON_JOINER in line or _JOINER in line else tokens

    return tokenise


def tokenise_rows(
    rows: PathLike, tokenised: PathLike, languages: Sequence[Language], workers: int
) -> None:
    """Tokenise a rows file, which has a side for each language."""
    for language in languages:
        if language.tokenizer is None:
            warn_if_unknown(language.code)
    tokenisers = list(map(make_tokeniser, languages))

    def tokenise_row(row: str) -> str:
        sides = zip(tokenisers, row.split("\t"), strict=True)
        return "\t".join(" ".join(tokenise(side)) for tokenise, side in sides)

    write_lines(tokenised, ordered_map(tokenise_row, read_lines(rows), workers))


def keep_tokens(line: str) -> str:
    """Normalise a line so that every later stage finds the tokens that lay between its U+0020s.

    Other white space inside a token becomes ␣, and so does a token with nothing to see. A
    combining mark that begins a token gets ◌ to sit on.
    """
    return " ".join(
        token if token.isalnum() and token.isascii() else _kept(token)
        for token in line.split(" ")
        if token
    )


def _kept(token: str) -> str:
    token = normalise(ENTITY.sub(lambda entity: _unless_unseen(entity[0]), token))
    token = token.replace(" ", INNER_SPACE)
    # What the repairs would make of it, after another token
    first, *parts = visible(f"0 {token}").split()
    if first != "0":
        return _kept(_MARK_HOLDER + token)
    return token if len(parts) == 1 else INNER_SPACE.join(parts) or INNER_SPACE


def _unless_unseen(entity: str) -> str:
    """Undo an entity such as `&nbsp;` here, since the tokeniser would lose a token over it."""
    text = html.unescape(entity)
    return entity if visible(normalise(text)) else text
