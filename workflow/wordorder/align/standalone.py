"""Align two texts outside a study: `wordorder align`, and its twin."""

import itertools
import logging
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from wordorder.align.alignment import align_files
from wordorder.align.links import Link, parse_links
from wordorder.config.aligner_check import aligner_doubts, aligner_faults
from wordorder.config.sections import Alignment
from wordorder.errors import UserError
from wordorder.metrics.texts import not_segmented
from wordorder.text.languages import looks_unsegmented
from wordorder.text.pretokenised import keep_tokens
from wordorder.text.standalone import as_lines, tokeniser
from wordorder.util.files import in_step, read_lines, writing
from wordorder.util.parallel import available_cores

logger = logging.getLogger(__name__)


def tokenised(lines: Iterable[str], name: str, language: str | None) -> Iterator[str]:
    """Tokenise raw lines of a language. Lines of none should be tokenised already."""
    lines = iter(lines)
    if language:
        return map(tokeniser(language), lines)
    if looks_unsegmented(head := list(itertools.islice(lines, 1000))):
        logger.warning(not_segmented(name, "--languages CODE CODE"))
    return itertools.chain(head, lines)


def check_aligner(settings: Alignment) -> None:
    if faults := list(aligner_faults(settings)):
        raise UserError(" ".join(faults))
    for doubt in aligner_doubts(settings):
        logger.warning(doubt)


def align_rows(
    rows: Iterable[Sequence[str]],
    names: Sequence[str],
    settings: Alignment,
    workers: int,
    languages: Sequence[str] | None = None,
) -> Iterator[str]:
    """Yield a line of links for each row of a source and a target line, cut at U+0020 alone."""
    check_aligner(settings)
    with tempfile.TemporaryDirectory(prefix="wordorder-align-") as scratch:
        source, target, links = (Path(scratch, name) for name in ("source", "target", "links"))
        with writing(source) as sources, writing(target) as targets:
            for row in rows:
                for file, line in zip((sources, targets), row, strict=True):
                    file.write(keep_tokens(line) + "\n")
        align_files([source], [target], [links], settings, workers, names, languages)
        yield from read_lines(links)


def align_lines(
    sources: Iterable[str],
    targets: Iterable[str],
    model: str = Alignment.model,
    stem: int | None = Alignment.stem,
    *,
    checkpoint: str = Alignment.checkpoint,
    layer: int | None = Alignment.layer,
    add_agreed: bool = Alignment.add_agreed,
    languages: Sequence[str] | None = None,
    tokenized: bool = False,
    device: str | None = None,
) -> list[list[Link]]:
    """Return each pair's symmetrised links, as (source, target) positions counted from 0.

    Args:
        sources: Tokenised sentences, which are cut at U+0020 alone.
        targets: Their translations. A statistical aligner learns from these pairs and no others.
        model: `fast_align`, `eflomal`, `pretrained`, or the path of an aligner of your own.
        stem: Align on this many first characters of each word, in lower case.
        checkpoint: For `pretrained`, a name on the Hugging Face hub, or a folder.
        layer: For `pretrained`; by default the one at two thirds of the checkpoint's depth.
        add_agreed: Add the links on which eflomal's two directions agree.
        languages: The two sides' codes. The sentences are then raw, unless they are `tokenized`,
            and the links count the tokens that `tokenize` gives.
        device: For `pretrained`: `cpu`, `cuda` or one such as `cuda:1`.

    Raises:
        UserError: If the texts differ in length, or a setting does not suit the aligner.
    """
    names = ["sources", "targets"]
    codes = [None, None] if tokenized or not languages else languages
    sides = map(as_lines, [sources, targets], names)
    lines = ([line.rstrip("\r\n") for line in side] for side in sides)
    rows = in_step(list(map(tokenised, lines, names, codes)), names)
    settings = Alignment(
        str(model),
        stem,
        checkpoint=str(checkpoint),
        layer=layer,
        add_agreed=add_agreed,
        device=device and str(device),
    )
    return list(map(parse_links, align_rows(rows, names, settings, available_cores(), languages)))
