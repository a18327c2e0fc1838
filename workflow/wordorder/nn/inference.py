"""Apply a model to long lines in parts, and to all of a study's sets."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from wordorder.text.pipeline import Pipeline
from wordorder.util.files import PathLike, read_tokens, replacing, write_lines, write_tokens
from wordorder.util.parallel import LINES_AT_ONCE, chunked

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

MOST_WORDS = 250


def write_predictions(
    apply: Callable[[list[list[str]]], list[list[str]]],
    target: Pipeline,
    texts: Mapping[str, PathLike],
    folder: PathLike,
) -> None:
    """Write NAME.txt and NAME.detok.txt for each of the tokenised `texts`."""
    with replacing(folder) as temporary:
        for name, text in texts.items():
            chunks = chunked(read_tokens(text), LINES_AT_ONCE)
            outputs = [words for chunk in chunks for words in apply(chunk)]
            write_tokens(temporary / f"{name}.txt", outputs)
            write_lines(temporary / f"{name}.detok.txt", map(target.sentence, outputs))


def in_parts(
    function: Callable[[list[Sequence[str]]], list[Result]], sentences: Sequence[Sequence[str]]
) -> list[list[Result]]:
    """Return the results of each sentence's parts. A blank sentence has none."""
    cut = [[s[i : i + MOST_WORDS] for i in range(0, len(s), MOST_WORDS)] for s in sentences]
    for words in sentences:
        if len(words) > MOST_WORDS:
            logger.warning(
                f"The line that starts with '{' '.join(words[:5])}' has {len(words):,} words, so "
                f"it is handled in parts of {MOST_WORDS}. Split it into sentences to do better."
            )
    results = iter(function([part for parts in cut for part in parts]))
    return [[next(results) for _ in parts] for parts in cut]
