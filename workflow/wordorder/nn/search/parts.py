"""Give a network a very long line in parts: time and memory grow with the square of a length."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeVar

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

MOST_WORDS = 250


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
