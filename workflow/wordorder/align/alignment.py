"""Align the words of a corpus's files with any aligner, and check what it gives."""

import itertools
import logging
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from wordorder.align.links import Link, Pair, format_links
from wordorder.components import ALIGNERS, Component
from wordorder.config.sections import Alignment
from wordorder.errors import UserError
from wordorder.util.files import PathLike, read_parallel, write_lines

logger = logging.getLogger(__name__)

# sil-thot skips longer sentences without a word.
MAX_LENGTH = 1024

APART = "train"
_APART_NOTE = "While this folder exists, the training split is aligned without the hold-out."


def _can_align(pair: Sequence[Sequence[str]]) -> bool:
    return all(0 < len(words) <= MAX_LENGTH for words in pair)


@dataclass(frozen=True)
class Pairs:
    """The sentence pairs that an aligner gets. They are streamed, as often as it likes."""

    sources: Sequence[PathLike]
    targets: Sequence[PathLike]
    stem: int | None
    languages: Sequence[str] | None = None

    def __iter__(self) -> Iterator[Pair]:
        pairs = itertools.chain.from_iterable(map(read_parallel, self.sources, self.targets))
        for source, target in filter(_can_align, pairs):
            yield self._forms(source), self._forms(target)

    def _forms(self, words: list[str]) -> list[str]:
        return [word.lower()[: self.stem] for word in words] if self.stem else words


class _Part(NamedTuple):
    source: PathLike
    target: PathLike
    names: Sequence[PathLike]
    wanted: bool


def learns(aligner: Component) -> bool:
    """Tell whether a pair's links depend on the other pairs."""
    return bool(aligner.get("LEARNS", True))


def align_splits(
    sources: Sequence[PathLike],
    targets: Sequence[PathLike],
    links: Sequence[PathLike],
    settings: Alignment,
    *,
    workers: int,
    apart: bool = False,
    languages: Sequence[str] | None = None,
) -> None:
    """Align texts together, and write the `links` of the last ones.

    If `apart`, those of the first come from a second aligner, which never sees the others.
    """
    align = partial(align_files, settings=settings, workers=workers, languages=languages)
    if apart:
        write_lines(Path(links[0]).parent / APART / "README", [_APART_NOTE])
        align(sources[:1], targets[:1], links[:1])
        links = links[1:]
    align(sources, targets, [*[None] * (len(sources) - len(links)), *links])


def align_files(
    sources: Sequence[PathLike],
    targets: Sequence[PathLike],
    outputs: Sequence[PathLike | None],
    settings: Alignment,
    workers: int = 1,
    names: Sequence[str] | None = None,
    languages: Sequence[str] | None = None,
) -> None:
    """Write the links of each part that has an output."""
    parts = align_parts(sources, targets, outputs, settings, workers, names, languages)
    for output, links in zip(filter(None, outputs), parts, strict=True):
        write_lines(output, map(format_links, links))


def align_parts(
    sources: Sequence[PathLike],
    targets: Sequence[PathLike],
    wanted: Sequence[object],
    settings: Alignment,
    workers: int,
    names: Sequence[str] | None,
    languages: Sequence[str] | None,
) -> Iterator[Iterator[list[Link]]]:
    """Align all the parts of a tokenised corpus together, and yield the links of those `wanted`.

    `names` is what messages call the source and the target, if not by their paths.
    """
    ways = [(ALIGNERS.find(settings.model), "align")]
    if settings.add_agreed:
        ways.append((ALIGNERS.find("eflomal"), "agreed"))
    parts = [
        _Part(source, target, names or (source, target), bool(is_wanted))
        for source, target, is_wanted in zip(sources, targets, wanted, strict=True)
    ]
    streams = [_aligned(*way, parts, settings, workers, languages) for way in ways]
    for found in zip(*streams, strict=True):
        yield (sorted(set[Link]().union(*links)) for links in zip(*found, strict=True))


def _aligned(
    aligner: Component,
    function: str,
    parts: Sequence[_Part],
    settings: Alignment,
    workers: int,
    languages: Sequence[str] | None,
) -> Iterator[Iterator[set[Link]]]:
    """Yield the links of each part that is wanted. Read each to its end before the next."""
    stem = settings.stem
    if not learns(aligner):
        parts, stem = [part for part in parts if part.wanted], None
    pairs = Pairs([p.source for p in parts], [p.target for p in parts], stem, languages)
    found = _run(aligner, function, pairs, settings, workers)
    for part in parts:
        sentences = read_parallel(part.source, part.target)
        links = _links(aligner, found, sentences, *part.names, agreeing=function == "agreed")
        if part.wanted:
            yield links
        else:
            for _ in links:
                pass
    if next(found, None) is not None:
        raise _miscounted(aligner, "more")


def _run(
    aligner: Component, function: str, pairs: Pairs, settings: Alignment, workers: int
) -> Iterator[Iterable[Link]]:
    if any(pairs):
        with aligner.blamed(function):
            yield from aligner.get(function)(pairs, settings, workers)


def _miscounted(aligner: Component, amount: str) -> UserError:
    cure = "Give one for each pair, even if it is empty."
    return aligner.fault("align", f"gave {amount} lists of links than there are pairs. {cure}")


def _links(
    aligner: Component,
    found: Iterator[Iterable[Link]],
    pairs: Iterable[Sequence[list[str]]],
    source: PathLike,
    target: PathLike,
    *,
    agreeing: bool,
) -> Iterator[set[Link]]:
    """Check a part's links. Those on which two directions are `agreeing` may well be few."""
    number, skipped, words, linked = 0, [], 0, 0
    for number, pair in enumerate(pairs, 1):
        if not _can_align(pair):
            skipped.append(number)
            yield set()
            continue
        if (links := next(found, None)) is None:
            raise _miscounted(aligner, "fewer")
        try:
            checked = _checked(links, *map(len, pair))
        except (TypeError, ValueError) as error:
            raise aligner.fault(
                "align",
                f"gave bad links for {source}, line {number}: {error}. "
                "Give pairs of (source, target) positions, counted from 0.",
            ) from None
        words += sum(map(len, pair))
        linked += sum(len(set(side)) for side in zip(*checked, strict=True))
        yield checked
    if linked < words / 2 and not agreeing:
        logger.warning(
            f"{source} and {target}: {1 - linked / words:.0%} of the words have no link. Check "
            "that the lines are translations of each other. A checkpoint must be a multilingual "
            "encoder, such as the default."
        )
    if skipped:
        logger.warning(
            f"{source} and {target}: {len(skipped):,} of {number:,} pairs get no links, as a side "
            f"is empty or has over {MAX_LENGTH:,} words. The first is on line {skipped[0]}."
        )


def _checked(links: Iterable[Any], sources: int, targets: int) -> set[Link]:
    checked = {(operator.index(i), operator.index(j)) for i, j in links}
    for i, j in checked:
        if not (0 <= i < sources and 0 <= j < targets):
            raise ValueError(f"({i}, {j}) lies outside sentences of {sources} and {targets} words")
    return checked
