"""Tokenise and detokenise outside a study: the commands, and their twins."""

from collections.abc import Callable, Iterable
from typing import Any

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.text.detokenise import make_detokeniser
from wordorder.text.languages import warn_if_unknown
from wordorder.text.learn_habits import MOST_LINES, learn_habits
from wordorder.text.normalise import normalise
from wordorder.text.tokenise import make_tokeniser


def as_lines(lines: Any, name: str = "lines") -> list[str]:
    is_list = isinstance(lines, Iterable) and not isinstance(lines, str)
    listed = list(lines) if is_list else []
    if not is_list or not all(isinstance(line, str) for line in listed):
        raise UserError(f"`{name}` must be a list of strings, one for each sentence.")
    return listed


def tokeniser(code: str) -> Callable[[str], str]:
    """Return a function from a raw line to a study's tokens, before truecasing."""
    warn_if_unknown(code)
    split = make_tokeniser(Language(code=code))
    return lambda line: " ".join(split(normalise(line)))


def detokeniser(code: str, like: Iterable[str] | None) -> Callable[[str], str]:
    language, split, habits = Language(code=code), tokeniser(code), None
    if like is not None:
        lines = list(filter(None, map(normalise, as_lines(like, "like"))))
        if not lines:
            raise UserError("The text whose habits to follow is empty. Give some raw sentences.")
        sample = lines[:: 1 + len(lines) // MOST_LINES]
        habits = learn_habits(((line, split(line).split()) for line in sample), language)
    join = make_detokeniser(language, habits)
    return lambda line: join(normalise(line).split())


def tokenize(lines: Iterable[str], language: str) -> list[str]:
    """Return each raw line as a study's tokens, with spaces between them. Case stays as it is.

    >>> tokenize(["She didn’t write to Ann@example.org."], "en")
    ["She didn 't write to Ann@example.org ."]
    """
    return list(map(tokeniser(language), as_lines(lines)))


def detokenize(lines: Iterable[str], language: str, like: Iterable[str] | None = None) -> list[str]:
    """Return each line of tokens as a sentence. `like` is raw text whose habits to follow."""
    return list(map(detokeniser(language, like), as_lines(lines)))
