"""Link the words of a corpus's files, in one job or in shards."""

import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wordorder.align.aligner import Aligner, Row, blocks
from wordorder.align.links import APART, count_linked_words, parse_links
from wordorder.config.sections import Alignment
from wordorder.util.files import PathLike, read_lines, read_together, write_lines, writing

logger = logging.getLogger(__name__)

_APART_NOTE = "While this folder exists, the training split is aligned without the hold-out."


@dataclass(frozen=True)
class Bitext:
    """The rows of some pairs of tokenised files, which can be read again and again."""

    sources: Sequence[PathLike]
    targets: Sequence[PathLike]

    def __iter__(self) -> Iterator[Row]:
        return itertools.chain.from_iterable(map(read_together, self.sources, self.targets))

    def __getitem__(self, files: slice) -> "Bitext":
        return Bitext(self.sources[files], self.targets[files])


def align_shard(
    text: Bitext,
    settings: Alignment,
    checkpoint: Path | None,
    languages: Sequence[str],
    number: int,
    cache: str,
    shard: PathLike,
) -> None:
    """Link every nth block, from block `number` on. A killed job leaves its blocks in `cache`."""
    own = itertools.islice(blocks(text, settings), number, None, settings.shards)
    aligner = None  # A small corpus leaves some shards empty, and those load nothing.
    with writing(shard) as file:
        for block in own:
            aligner = aligner or Aligner(settings, 1, checkpoint)
            found = aligner.link(block, languages, cache=cache)
            file.writelines(f"{pair.links}\n" for (pair,) in found)


def align_splits(
    text: Bitext,
    links: Sequence[PathLike],
    settings: Alignment,
    *,
    workers: int,
    apart: bool = False,
    checkpoint: Path | None = None,
    languages: Sequence[str] | None = None,
    shards: Sequence[PathLike] = (),
) -> None:
    """Write the `links` of the text's last files, or gather them from `shards`.

    With `apart`, the first file is aligned alone, so that dev and test cannot affect its links.
    """
    if shards:
        turns = zip(blocks(text, settings), itertools.cycle(map(read_lines, shards)))
        _write(text, links, (next(shard) for block, shard in turns for _ in block))
        return
    link = Aligner(settings, workers, checkpoint).link
    if apart:
        write_lines(Path(links[0]).parent / APART / "README", [_APART_NOTE])
        _write(text[:1], links[:1], (own.links for (own,) in link(text[:1], languages)))
        links = links[1:]
    wanted, training = text[-len(links) :], text[: -len(links)]
    _write(wanted, links, (own.links for (own,) in link(wanted, languages, training=training)))


def _write(text: Bitext, outputs: Sequence[PathLike], lines: Iterator[str]) -> None:
    for source, target, output in zip(text.sources, text.targets, outputs, strict=True):
        rows = zip(read_together(source, target), lines, strict=False)
        write_lines(output, warn_if_few_links(rows, [source, target]))
    next(lines, None)  # Exhausting the generator lets the aligner check its count.


def warn_if_few_links(rows: Iterable[tuple[Row, str]], names: Sequence[PathLike]) -> Iterator[str]:
    """Pass each row's line of links on, and warn at the end if most words had none."""
    words = linked = 0
    for row, line in rows:
        if all(row):
            words += sum(len(side.split()) for side in row)
            linked += count_linked_words(parse_links(line))
        yield line
    if linked < words / 2:
        logger.warning(
            f"{names[0]} and {names[1]}: {1 - linked / words:.0%} of the words have no link. "
            "Check that the lines are translations of each other. A checkpoint must be a "
            "multilingual encoder, such as the default."
        )
