"""Apply a model to all of a study's sets, and write each output tokenised and as plain text."""

from collections.abc import Callable, Mapping

from wordorder.text.pipeline import Pipeline
from wordorder.util.files import PathLike, read_tokens, replacing, write_lines, write_tokens
from wordorder.util.parallel import LINES_AT_ONCE, chunked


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
