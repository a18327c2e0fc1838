"""Measure each translation's order, with intervals and paired tests against the first."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wordorder.align.il import source_order, source_ranks
from wordorder.align.links import parse_links
from wordorder.analysis.linked import Linked, Translation
from wordorder.config.sections import Policy
from wordorder.metrics.aggregates import Statistics
from wordorder.metrics.bootstrap import Array
from wordorder.metrics.literalness import ANALYSED, JUMPS, link_counts, lrscore
from wordorder.metrics.order import order_counts
from wordorder.metrics.summary import ALL_METRICS, Row, by_length, differences, estimates

BY_LENGTH = ("crossings", "nm", "usw")


def _statistics(linked: Linked, translation: Translation) -> Statistics:
    rows, reference = defaultdict[str, list[float]](list), linked.reference
    for number, line in enumerate(linked.source):
        sources, targets = len(line.split()), len(translation.lines[number].split())
        links = sorted(set(parse_links(translation.links[number])))
        back = [(j, i) for i, j in links]
        counts = link_counts(np.array(links, np.int32).reshape(-1, 2), sources, targets)
        counts["frs"] = order_counts(range(sources), source_ranks(sources, back, Policy()))["frs"]
        if reference:
            theirs = ((j, i) for i, j in parse_links(reference.links[number]))
            orders = source_order(sources, back), source_order(sources, theirs)
            counts["lrscore"] = [lrscore(*orders, targets, len(reference.lines[number].split())), 1]
        for name, row in counts.items():
            rows[name] += row
    lengths = np.array([len(line.split()) for line in linked.source])
    return {name: np.reshape(row, (-1, 2)) for name, row in rows.items()} | {"length": lengths}


@dataclass(frozen=True)
class Measured:
    linked: Linked
    statistics: dict[str, Statistics]
    """Under each translation's name."""
    resamples: int

    @property
    def metrics(self) -> list[str]:
        return [name for name in ANALYSED if name != "lrscore" or self.linked.reference]

    def scores(self) -> Iterator[Row]:
        for system, own in self.statistics.items():
            rows = estimates(own, self.metrics, self.resamples)
            yield from ({"system": system} | row for row in rows)

    def tests(self) -> Iterator[Row]:
        (baseline, theirs), *others = self.statistics.items()
        for system, own in others:
            rows = differences(own, theirs, self.metrics, self.resamples)
            yield from ({"system": system, "baseline": baseline} | row for row in rows)

    def lengths(self) -> Iterator[Row]:
        for system, own in self.statistics.items():
            yield from ({"system": system} | r for r in by_length(own, BY_LENGTH, self.resamples))

    def jumps(self) -> Iterator[Row]:
        for system, own in self.statistics.items():
            yield from ({"system": system} | r for r in estimates(own, JUMPS, self.resamples))

    def by_sentence(self, system: str, metric: str) -> Array:
        """Give each sentence's own score, or NaN where it has nothing to count."""
        rows = self.statistics[system][metric]
        return np.where(rows[:, 1] > 0, ALL_METRICS[metric].aggregate(rows), np.nan)


def measure(linked: Linked, resamples: int) -> Measured:
    statistics = {each.name: _statistics(linked, each) for each in linked.translations}
    return Measured(linked, statistics, resamples)
