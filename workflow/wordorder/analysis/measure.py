"""Measure each translation's order, with intervals and paired tests."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wordorder.align.links import Link, parse_links
from wordorder.align.stretches import Stretch, by_links, whole
from wordorder.analysis.linked import REFERENCE, Linked, Translation
from wordorder.metrics.aggregates import Metric, Statistics
from wordorder.metrics.bootstrap import Array
from wordorder.metrics.literalness import ANALYSED, JUMPS, Sentence, jumps, percent
from wordorder.metrics.summary import Row, by_length, differences, estimates

LONGEST_WHOLE = 40
"""A source line with more tokens is measured stretch by stretch. Taken whole, a paragraph would
have many pairs of links in different sentences, which never cross."""
SORTED_BY = ("crossings", "nm", "usw")
"""The metrics that are also given by length, and by which the page sorts sentences."""


def _sentence(part: Stretch, links: Iterable[Link]) -> Sentence:
    i, j = np.array(part.links(links), np.int32).reshape(-1, 2).T
    return Sentence(i, j, *(side.stop - side.start for side in part))


def sentences(
    source: str, target: str, links: str, reference: Sequence[str] = ()
) -> list[Sentence]:
    """Cut a linked line into what is measured. `reference` has that one's line and its links."""
    ours, theirs, found = source.split(), target.split(), sorted(set(parse_links(links)))
    is_long = len(ours) > LONGEST_WHOLE
    parts = by_links(ours, theirs, found, slack=0.5) if is_long else whole(ours, theirs)
    if not reference:
        return [_sentence(part, found) for part in parts]
    wanted, their_links = len(reference[0].split()), parse_links(reference[1])
    return [
        _sentence(part, found)._replace(
            reference=_sentence(Stretch(part.source, slice(0, wanted)), their_links),
            brevity=min(1, math.exp(1 - wanted / len(theirs))),
        )
        for part in parts
    ]


def _statistics(linked: Linked, own: Translation) -> Statistics:
    reference = None if own is linked.reference else linked.reference
    metrics = {n: m for n, m in ANALYSED.items() if reference or not m.needs_reference}
    rows = np.zeros((len(linked.kept), len(metrics) + len(JUMPS), 2))
    for row, n in zip(rows, linked.kept, strict=True):
        theirs = (reference.lines[n], reference.links[n]) if reference else ()
        for each in sentences(linked.source[n], own.lines[n], own.links[n], theirs):
            row += [*(metric.count(each) for metric in metrics.values()), *jumps(each).values()]
    lengths = np.array([len(linked.source[n].split()) for n in linked.kept])
    return dict(zip([*metrics, *JUMPS], rows.swapaxes(0, 1), strict=True)) | {"length": lengths}


def _percentages(names: Iterable[str]) -> dict[str, Metric]:
    return dict.fromkeys(names, Metric(percent))


@dataclass(frozen=True)
class Measured:
    linked: Linked
    statistics: dict[str, Statistics]
    """Under each translation's name. They have a row for each line that is kept."""
    resamples: int

    def metrics(self, *systems: str) -> list[str]:
        """Name the metrics that all these translations have."""
        return [name for name in ANALYSED if all(name in self.statistics[s] for s in systems)]

    def scores(self) -> Iterator[Row]:
        for system, own in self.statistics.items():
            rows = estimates(own, _percentages(self.metrics(system)), self.resamples)
            yield from ({"system": system} | row for row in rows)

    def tests(self) -> Iterator[Row]:
        """Test each translation against the first, and then against the reference."""
        first = next(iter(self.statistics))
        for baseline in dict.fromkeys([first, *[REFERENCE] * (REFERENCE in self.statistics)]):
            theirs = self.statistics[baseline]
            for system, own in self.statistics.items():
                metrics = _percentages(self.metrics(system, baseline) * (system != baseline))
                rows = differences(own, theirs, metrics, self.resamples)
                yield from ({"system": system, "baseline": baseline} | row for row in rows)

    def lengths(self) -> Iterator[Row]:
        for system, own in self.statistics.items():
            rows = by_length(own, _percentages(SORTED_BY), self.resamples)
            yield from ({"system": system} | row for row in rows)

    def jumps(self) -> Iterator[Row]:
        for system, own in self.statistics.items():
            rows = estimates(own, _percentages(JUMPS), self.resamples)
            yield from ({"system": system} | row for row in rows)

    def by_sentence(self, system: str, metric: str) -> Array:
        """Give each kept line's own score, or NaN where it has nothing to count."""
        rows = self.statistics[system][metric]
        return np.where(rows[:, 1] > 0, percent(rows), np.nan)

    def sentence_rows(self) -> Iterator[Row]:
        """Give a row for each line and translation. A cell with nothing to count is None."""
        linked, places = self.linked, {n: place for place, n in enumerate(self.linked.kept)}
        names = dict.fromkeys(name for system in self.statistics for name in self.metrics(system))
        for each in linked.translations:
            own = {m: self.by_sentence(each.name, m).round(2) for m in self.metrics(each.name)}
            for n, (source, target) in enumerate(zip(linked.source, each.lines, strict=True)):
                row: Row = {"line": n + 1, "system": each.name}
                row |= {"source_tokens": len(source.split()), "target_tokens": len(target.split())}
                for name in names:
                    value = own[name][places[n]] if n in places and name in own else np.nan
                    row[name] = None if np.isnan(value) else float(value)
                yield row | {"left_out": linked.left_out.get(n)}


def measure(linked: Linked, resamples: int) -> Measured:
    statistics = {each.name: _statistics(linked, each) for each in linked.translations}
    return Measured(linked, statistics, resamples)
