"""Align the words of a corpus's files in one direction, with any of the aligners."""

import logging
from array import array
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from wordorder.align.aligners.eflomal import eflomal
from wordorder.align.aligners.fast_align.em import fast_align
from wordorder.align.aligners.fast_align.program import run_program
from wordorder.align.links import format_links
from wordorder.align.numbered import Numbered
from wordorder.util.files import PathLike, read_parallel, write_lines

logger = logging.getLogger(__name__)

MODELS: dict[str, Callable[[Numbered, Numbered], Iterator[list[int]]]] = {
    "fast_align": fast_align,
    "eflomal": eflomal,
}
"""Each takes the given and the generated side, and yields where each generated word comes from."""

# sil-thot skips longer sentences without a word.
MAX_LENGTH = 1024


def align(
    sources: Sequence[PathLike],
    targets: Sequence[PathLike],
    outputs: Sequence[PathLike],
    *,
    reverse: bool,
    model: str = "fast_align",
    stem: int | None = None,
    binary: str | None = None,
) -> None:
    """Train on all the parts of a tokenised corpus together, and write each part's links.

    Each target word gets at most one link or, with `reverse`, each source word. Either way the
    links are written `source-target`. `binary` names an original fast_align program to run.
    With `stem`, words count as equal if that many first characters are, whatever their case.
    """
    source, target, alignable = _number(sources, targets, stem)
    lines: Iterator[str]
    if not source.sentences:
        lines = iter([])
    elif binary:
        lines = run_program(binary, source, target, reverse)
    else:
        found = MODELS[model](*((target, source) if reverse else (source, target)))
        lines = (_links(origins, reverse) for origins in found)
    for output, flags in zip(outputs, alignable, strict=True):
        write_lines(output, (next(lines) if flag else "" for flag in flags))


def _number(
    sources: Sequence[PathLike], targets: Sequence[PathLike], stem: int | None
) -> tuple[Numbered, Numbered, list[bytearray]]:
    """Return the two sides of the pairs that can be aligned, and flag these in each part."""
    vocabularies: list[dict[str, int]] = [{}, {}]
    sides = [(known, array("i"), array("q", [0])) for known in vocabularies]
    alignable = []
    for source, target in zip(sources, targets, strict=True):
        flags = bytearray()
        for pair in read_parallel(source, target):
            flags.append(all(0 < len(words) <= MAX_LENGTH for words in pair))
            if flags[-1]:
                for (known, numbers, starts), words in zip(sides, pair, strict=True):
                    forms = [word.lower()[:stem] for word in words] if stem else words
                    numbers.extend([known.setdefault(form, len(known)) for form in forms])
                    starts.append(len(numbers))
        if skipped := flags.count(0):
            logger.warning(
                f"{source} and {target}: {skipped:,} of {len(flags):,} pairs get no links, as "
                f"a side is empty or has over {MAX_LENGTH:,} words. The first is on line "
                f"{flags.index(0) + 1}."
            )
        alignable.append(flags)
    first, second = (Numbered(np.asarray(words), np.asarray(starts)) for _, words, starts in sides)
    return first, second, alignable


def _links(origins: Sequence[int], flip: bool) -> str:
    """Take, for each generated word, the given word that it comes from: from 1, as 0 is none."""
    return format_links((j, i - 1) if flip else (i - 1, j) for j, i in enumerate(origins) if i)
