"""Align a source with all its translations at once, and only what has not been aligned before."""

import itertools
import logging
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from wordorder.align.alignment import align_parts, learns
from wordorder.align.links import format_links
from wordorder.analysis.linked import Linked, Translation
from wordorder.components import ALIGNERS
from wordorder.config.sections import Alignment
from wordorder.nn.train.identity import digest
from wordorder.util.code_hash import hash_files
from wordorder.util.files import PathLike, checksum, read_lines, write_lines
from wordorder.util.inputs import files_in

logger = logging.getLogger(__name__)

MOST_TRAINING_PAIRS = 100_000

Track = Callable[[Iterable[str], int], Iterable[str]]
"""Passes on so many lines of links, and may show how far they have come."""


def signature(settings: Alignment) -> str:
    aligner = ALIGNERS.find(settings.model).name
    if settings.pretrained:
        aligner = settings.checkpoint + (f", layer {settings.layer}" if settings.layer else "")
    return aligner + " with eflomal's agreed links" * settings.add_agreed


def _aligner_key(settings: Alignment) -> list[object]:
    files = files_in(settings.checkpoint) if settings.pretrained else []
    code = hash_files(ALIGNERS.find(settings.model).files("align"))
    return [asdict(replace(settings, device=None)), code, list(map(checksum, files))]


def link(
    texts: Linked,
    settings: Alignment,
    cache: PathLike | None,
    workers: int,
    training: Sequence[PathLike] = (),
    track: Track = lambda lines, _: lines,
) -> Linked:
    """Give each translation its links, from the `cache` where that has them.

    A statistical aligner learns from all the translations, and from a source and a target of
    `training` text. So one new translation changes the links of all.
    """
    source, every = texts.source, [each.lines for each in texts.translations]
    extra = [list(itertools.islice(read_lines(text), MOST_TRAINING_PAIRS)) for text in training]
    together = learns(ALIGNERS.find(settings.model)) or settings.add_agreed
    shared = digest([_aligner_key(settings), texts.languages, source, together and [every, extra]])
    with tempfile.TemporaryDirectory(prefix="wordorder-analyse-") as scratch:
        files = [Path(cache or scratch, digest([shared, lines])) for lines in every]
        new = {file: lines for file, lines in zip(files, every, strict=True) if not file.exists()}
        logger.info("Aligning %d of %d translations", len(new), len(files))
        # Line by line, so that an encoder meets a source's pairs together, and reads it once.
        rows = zip(source, *new.values(), strict=True)
        pairs = {(ours, line): "" for ours, *lines in rows for line in lines if ours and line}
        if pairs:
            found = _align(list(pairs), extra, settings, workers, texts.languages, Path(scratch))
            pairs = dict(zip(pairs, track(found, len(pairs)), strict=True))
        for file, lines in new.items():
            write_lines(file, (pairs.get(pair, "") for pair in zip(source, lines, strict=True)))
        linked = [
            Translation(each.name, each.lines, list(read_lines(file)))
            for each, file in zip(texts.translations, files, strict=True)
        ]
    return replace(texts, translations=linked)


def _align(
    pairs: Sequence[tuple[str, str]],
    extra: Sequence[Sequence[str]],
    settings: Alignment,
    workers: int,
    languages: Sequence[str],
    scratch: Path,
) -> Iterable[str]:
    sides = [[scratch / f"{part}.{side}" for part in ("extra", "own")] for side in range(2)]
    for side, (training, own) in enumerate(sides):
        write_lines(training, extra[side] if extra else [])
        write_lines(own, (pair[side] for pair in pairs))
    names = ["the source", "its translations"]
    parts = align_parts(sides[0], sides[1], [False, True], settings, workers, names, languages)
    return map(format_links, itertools.chain.from_iterable(parts))
