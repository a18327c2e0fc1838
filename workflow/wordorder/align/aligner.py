"""Run any aligner, and check what it gives. Studies, commands and Python all come through here."""

import itertools
import logging
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from wordorder.align.links import Link, Pair, count_linked_words, format_links
from wordorder.align.stretches import Stretch, by_length, whole
from wordorder.config.sections import Alignment
from wordorder.config.training_key import digest
from wordorder.errors import UserError
from wordorder.nn.folder import pinned_name
from wordorder.util.code_hash import hash_files, modules_used
from wordorder.util.files import PathLike, read_json, write_json
from wordorder.util.parallel import available_cores, chunked_by_size

logger = logging.getLogger(__name__)

Row = Sequence[str]
"""A tokenised source line, and then each of its translations."""


class Found(NamedTuple):
    links: str
    """A Pharaoh line."""
    confidence: float
    """How likely the pair is to be a translation: about 0.8 if it is, and under 0.4 if not."""


_MAX_UNSPLIT = 256
"""For statistical aligners, lines with more tokens are first split by sentence length."""


@dataclass(frozen=True)
class Pairs:
    """The sentence pairs that an aligner gets. It may iterate over them many times."""

    parts: Sequence[Iterable[Row]]
    settings: Alignment
    learns: bool

    def stretches(self, source: list[str], target: list[str]) -> list[Stretch]:
        is_long = self.learns and max(len(source), len(target)) > _MAX_UNSPLIT
        parts = (by_length if is_long and source and target else whole)(source, target)
        return [part for part in parts if source[part.source] and target[part.target]]

    def __iter__(self) -> Iterator[Pair]:
        for source, *targets in itertools.chain(*self.parts):
            for target in dict.fromkeys(targets):
                ours, theirs = source.split(), target.split()
                for part in self.stretches(ours, theirs):
                    yield self._forms(ours[part.source]), self._forms(theirs[part.target])

    def _forms(self, words: list[str]) -> list[str]:
        stem = self.learns and self.settings.stem
        return [word.lower()[:stem] for word in words] if stem else words


def blocks(rows: Iterable[Row], settings: Alignment) -> Iterator[list[Row]]:
    """Cut a text into blocks, the units of caching and sharding. Each takes an encoder seconds.

    A user's aligner may load a model for each, so its blocks are larger.
    """
    words = 7_500 if settings.pretrained else 500_000
    return chunked_by_size(rows, lambda row: row[0].count(" ") + 1, words)


class Aligner:
    """An aligner that is ready to use. An encoder is loaded once, here."""

    def __init__(
        self, settings: Alignment, workers: int | None = None, checkpoint: PathLike | None = None
    ) -> None:
        """`checkpoint` is a study's record of the version that it has downloaded."""
        if checkpoint:
            settings = replace(settings, checkpoint=pinned_name(read_json(checkpoint)))
        self.settings, self._workers = settings, workers or available_cores()
        self._component, self.learns = settings.component, settings.learns
        self._model = self._component.get("load")(settings) if settings.pretrained else None
        stem = f" on stems of {settings.stem}" if settings.stem and self.learns else ""
        self.signature: str = self._model.signature if self._model else settings.name + stem
        """Says where the links come from."""
        code = hash_files([*settings.files, *modules_used(Path(__file__))])
        self._key = [self.signature, code, self._model and self._model.origin]

    def link(
        self,
        rows: Iterable[Row],
        languages: Sequence[str] | None = None,
        *,
        training: Iterable[Row] = (),
        cache: PathLike | None = None,
    ) -> Iterator[list[Found]]:
        """Yield, for each row, the links and the confidence of each of its translations.

        An aligner that learns from the text reads `training` too, and reads both several times.
        Any other keeps each finished block in the folder `cache`, and links only what is not there.
        """
        if self.learns:
            yield from self._link(rows, languages, training)
            return
        for block in blocks(rows, self.settings):
            yield from (
                self._cached(block, languages, cache) if cache else self._link(block, languages)
            )

    def _cached(
        self, block: list[Row], languages: Sequence[str] | None, cache: PathLike
    ) -> Iterator[list[Found]]:
        source, *targets = zip(*block, strict=True)
        files = [Path(cache, digest([self._key, languages, source, each])) for each in targets]
        new = {file: each for file, each in zip(files, targets, strict=True) if not file.exists()}
        logger.info("Aligning %d of %d translations of %d lines", len(new), len(files), len(source))
        # Pairs with the same source stay together, so that the encoder reads it only once.
        found = list(self._link(list(zip(source, *new.values(), strict=True)), languages))
        for column, file in enumerate(new):
            write_json(file, [row[column] for row in found])
        return ([*map(Found._make, row)] for row in zip(*map(read_json, files), strict=True))

    def _link(
        self, rows: Iterable[Row], languages: Sequence[str] | None, training: Iterable[Row] = ()
    ) -> Iterator[list[Found]]:
        pairs = Pairs([training, rows], self.settings, self.learns)
        found = self._run(pairs, languages)
        for _ in replace(pairs, parts=[training]):
            next(found, None)
        for number, (source, *targets) in enumerate(rows, 1):
            own = {}
            for target in dict.fromkeys(targets):
                sides = source.split(), target.split()
                given = [(next(found, None), part) for part in pairs.stretches(*sides)]
                links = [link for each in given for link in self._checked(*each, number)]
                own[target] = Found(format_links(links), self._confidence(given, links, sides))
            yield [own[target] for target in targets]
        if next(found, None) is not None:
            raise self._count_error("more")

    def _confidence(self, given: list[Any], links: list[Link], sides: Pair) -> float:
        """Return the encoder's confidence if it gives one, or else the share of linked words."""
        if not self._component.is_built_in:
            return 1.0
        if given and (confidence := getattr(given[0][0], "confidence", None)) is not None:
            return round(confidence, 3)
        return round(count_linked_words(links) / max(1, sum(map(len, sides))), 3)

    def _run(self, pairs: Pairs, languages: Sequence[str] | None) -> Iterator[Iterable[Link]]:
        if self._model:
            yield from self._model(pairs, languages or (None, None))
        elif any(pairs):
            with self._component.reporting_errors("align"):
                yield from self._component.get("align")(pairs, self.settings, self._workers)

    def _count_error(self, amount: str) -> UserError:
        problem = f"gave {amount} lists of links than there are pairs."
        return self._component.error(
            "align", f"{problem} Give one for each pair, even an empty one."
        )

    def _checked(self, links: Iterable[Any] | None, part: Stretch, number: int) -> list[Link]:
        if links is None:
            raise self._count_error("fewer")
        sources, targets = (side.stop - side.start for side in part)
        try:
            checked = {(operator.index(i), operator.index(j)) for i, j in links}
            for i, j in checked:
                if not (0 <= i < sources and 0 <= j < targets):
                    sizes = f"{sources} and {targets} words"
                    raise ValueError(f"({i}, {j}) lies outside sentences of {sizes}")
        except (TypeError, ValueError) as error:
            raise self._component.error(
                "align",
                f"gave bad links for line {number}: {error}. "
                "Give pairs of (source, target) positions, counted from 0.",
            ) from None
        return part.in_line(sorted(checked))
