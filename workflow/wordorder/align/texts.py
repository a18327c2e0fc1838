"""Turn a user's lines into the tokens that links count."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

from wordorder.errors import UserError
from wordorder.text.languages import looks_unsegmented
from wordorder.text.pretokenised import keep_tokens
from wordorder.text.standalone import as_lines, tokeniser

MOST_TOKENS = 5000
"""In one line. Linking and measuring it take the square of its length in time and memory."""


def check_languages(languages: Sequence[str] | None) -> Sequence[str | None]:
    if languages is not None and len(as_lines(languages, "languages")) != 2:
        raise UserError("Give the source's and the translation's language: --languages en de.")
    return languages or [None, None]


def within_limit(lines: Iterable[str], name: str, split: Callable[[str], str]) -> Iterator[str]:
    for number, line in enumerate(map(split, lines), 1):
        if (count := line.count(" ") + 1) > MOST_TOKENS:
            raise UserError(
                f"{name}, line {number:,} has {count:,} tokens, over the limit of "
                f"{MOST_TOKENS:,}. Give a sentence or a paragraph a line."
            )
        yield line


def tokenised(lines: Iterable[str], name: str, code: str | None, tokenized: bool) -> Iterator[str]:
    """Tokenise raw lines of a language. Other lines are cut at U+0020 alone."""
    if code and not tokenized:
        return within_limit(lines, name, tokeniser(code))
    lines = iter(lines)
    if looks_unsegmented(head := list(itertools.islice(lines, 1000))):
        raise UserError(
            f"{name} is not segmented into words, so a whole clause would count as one. "
            "Give --languages, and not --tokenized."
        )
    kept = (line.rstrip("\r\n") for line in itertools.chain(head, lines))
    return within_limit(kept, name, keep_tokens)
