"""Apply a model to text: to a user's lines, to long lines in parts, and to a study's sets."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from wordorder.nn.folder import PROFILE, Card
from wordorder.text.normalise import as_lines, normalise
from wordorder.text.pipeline import Pipeline
from wordorder.text.profile import Profile
from wordorder.util.files import PathLike, read_json, read_tokens, replacing, write_lines
from wordorder.util.parallel import LINES_AT_ONCE, chunked

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

MAX_WORDS = 250


@dataclass(frozen=True)
class TrainedModel:
    """What every model that `wordorder.load` returns has."""

    folder: Path
    card: Card

    @property
    def reads(self) -> str:
        return self.card.reads

    @property
    def writes(self) -> str | None:
        return self.card.writes

    def tokens(self, lines: Iterable[str], pipeline: Pipeline | None) -> list[list[str]]:
        """Cut raw lines with a pipeline, or tokenised ones at their spaces."""
        split = pipeline.words if pipeline else lambda line: normalise(line).split()
        return list(map(split, as_lines(lines)))

    def check_language(self, sentences: Sequence[Sequence[str]]) -> None:
        """Warn of text that is unlike the model's training text."""
        path = self.folder / PROFILE
        if path.is_file() and not Profile(**read_json(path)).fits(sentences):
            logger.warning(
                f"The text does not look like the {self.reads} that {self.folder} was trained on. "
                f"{self.card.about}"
            )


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
            write_lines(temporary / f"{name}.txt", map(" ".join, outputs))
            write_lines(temporary / f"{name}.detok.txt", map(target.sentence, outputs))


def in_parts(
    function: Callable[[list[Sequence[str]]], list[Result]], sentences: Sequence[Sequence[str]]
) -> list[list[Result]]:
    """Return the results of each sentence's parts. A blank sentence has none."""
    cut = [[s[i : i + MAX_WORDS] for i in range(0, len(s), MAX_WORDS)] for s in sentences]
    for words in sentences:
        if len(words) > MAX_WORDS:
            logger.warning(
                f"The line that starts with '{' '.join(words[:5])}' has {len(words):,} words, so "
                f"it is handled in parts of {MAX_WORDS}. Split it into sentences to do better."
            )
    results = iter(function([part for parts in cut for part in parts]))
    return [[next(results) for _ in parts] for parts in cut]
