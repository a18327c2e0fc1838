"""Measure each translation's order, with intervals and paired tests."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from statistics import fmean

import numpy as np

from wordorder.align.links import Link, parse_links
from wordorder.align.stretches import Stretch, by_links, whole
from wordorder.analysis.linked import REFERENCE, Arc, Linked, Translation
from wordorder.metrics.labels import SWAP
from wordorder.metrics.literalness import ANALYSED, JUMPS, Sentence, jumps
from wordorder.metrics.registry import percent
from wordorder.metrics.summary import Row, Statistics, by_length, difference, estimates
from wordorder.util.arrays import Array

MAX_UNSPLIT = 40
"""A source line with more tokens is measured stretch by stretch. Taken whole, a paragraph would
have many pairs of links in different sentences, which never cross."""
MIN_ARCS = 20
SORTED_BY = ("crossings", "nm", "usw")
"""The metrics that are also given by length, and by which the page sorts sentences."""


def _sentence(part: Stretch, links: Iterable[Link]) -> Sentence:
    i, j = np.array(part.links(links), np.int32).reshape(-1, 2).T
    return Sentence(i, j, *(side.stop - side.start for side in part))


def sentences(
    source: str, target: str, links: str, reference: Sequence[str] = ()
) -> list[Sentence]:
    """Split a linked line into sentences. `reference` is the reference's line and links."""
    ours, theirs, found = source.split(), target.split(), sorted(set(parse_links(links)))
    is_long = len(ours) > MAX_UNSPLIT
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


def swaps(arcs: Iterable[Arc], links: str) -> Iterator[tuple[Arc, bool]]:
    """Yield each arc whose two words are linked to different places, and whether they swap."""
    linked = defaultdict(set)
    for i, j in parse_links(links):
        linked[i].add(j)
    places = {i: fmean(own) for i, own in linked.items()}
    for head, dependent, relation in arcs:
        if head in places and dependent in places and places[head] != places[dependent]:
            is_swapped = (head < dependent) != (places[head] < places[dependent])
            yield (head, dependent, relation), is_swapped


def _swap_statistics(linked: Linked, own: Translation) -> Statistics:
    relations = {relation for arcs in linked.arcs for *_, relation in arcs}
    rows = {SWAP + relation: np.zeros((len(linked.kept), 2)) for relation in sorted(relations)}
    for place, n in enumerate(linked.kept if relations else ()):
        for (*_, relation), is_swapped in swaps(linked.arcs[n], own.links[n]):
            rows[SWAP + relation][place] += is_swapped, 1
    return rows


def _holm(rows: list[Row]) -> list[Row]:
    """Correct the p-values for their number (Holm, 1979)."""
    least = 0.0
    for rank, row in enumerate(sorted(rows, key=lambda row: row["p"])):
        row["p"] = least = max(least, min(1.0, round(row["p"] * (len(rows) - rank), 5)))
    return rows


@dataclass(frozen=True)
class Measured:
    linked: Linked
    statistics: dict[str, Statistics]
    """Under each translation's name. They have a row for each line that is kept."""
    resamples: int
    relations: list[str]
    """The metrics of the dependency relations that are common enough, the commonest first."""
    remarks: list[str]

    def metrics(self, *systems: str) -> list[str]:
        """List the metrics that all these translations have, except those of relations."""
        return [name for name in ANALYSED if all(name in self.statistics[s] for s in systems)]

    def _rows(self, rows: Callable[[str, Statistics], Iterable[Row]]) -> list[Row]:
        return [{"system": s} | row for s, own in self.statistics.items() for row in rows(s, own)]

    @cached_property
    def scores(self) -> list[Row]:
        metrics = {system: self.metrics(system) + self.relations for system in self.statistics}
        return self._rows(lambda system, own: estimates(own, metrics[system], self.resamples))

    @cached_property
    def tests(self) -> list[Row]:
        """Test each translation against the first, and then against the reference."""
        first, found = next(iter(self.statistics)), []
        # With fewer trials, no p could be low enough to survive Holm's correction.
        trials = max(self.resamples, 50 * len(self.relations))
        for baseline in dict.fromkeys([first, *[REFERENCE] * (REFERENCE in self.statistics)]):
            for system in (name for name in self.statistics if name != baseline):
                test = partial(difference, self.statistics[system], self.statistics[baseline])
                rows = [test(metric, self.resamples) for metric in self.metrics(system, baseline)]
                rows += _holm([test(relation, trials) for relation in self.relations])
                found += [{"system": system, "baseline": baseline} | row for row in rows]
        return found

    def lengths(self) -> list[Row]:
        return self._rows(lambda _, own: by_length(own, SORTED_BY, self.resamples))

    def jumps(self) -> list[Row]:
        return self._rows(lambda _, own: estimates(own, JUMPS, self.resamples))

    def by_sentence(self, system: str, metric: str) -> Array:
        """Give each kept line's own score, or NaN where it has nothing to count."""
        rows = self.statistics[system][metric]
        return np.where(rows[:, 1] > 0, percent(rows), np.nan)

    def sentence_rows(self) -> Iterator[Row]:
        """Give a row for each line and translation. A cell with nothing to count is None."""
        linked, places = self.linked, {n: place for place, n in enumerate(self.linked.kept)}
        names = [*self.metrics(linked.translations[0].name), *self.relations]
        for each in linked.translations:
            known = filter(self.statistics[each.name].__contains__, names)
            own = {name: self.by_sentence(each.name, name).round(2) for name in known}
            for n, (source, target) in enumerate(zip(linked.source, each.lines, strict=True)):
                row: Row = {"line": n + 1, "system": each.name}
                row |= {"source_tokens": len(source.split()), "target_tokens": len(target.split())}
                for name in names:
                    value = own[name][places[n]] if n in places and name in own else np.nan
                    row[name] = None if np.isnan(value) else float(value)
                yield row | {"left_out": linked.left_out.get(n)}


def measure(linked: Linked, resamples: int) -> Measured:
    statistics = {
        each.name: _statistics(linked, each) | _swap_statistics(linked, each)
        for each in linked.translations
    }
    names = [name for name in next(iter(statistics.values())) if name.startswith(SWAP)]
    counts = {name: min(own[name][:, 1].sum() for own in statistics.values()) for name in names}
    common = sorted((n for n in names if counts[n] >= MIN_ARCS), key=lambda n: -counts[n])
    remarks = list(linked.remarks)
    if rare := ", ".join(name.removeprefix(SWAP) for name in names if name not in common):
        remarks.append(f"Relations with under {MIN_ARCS} linked pairs are left out: {rare}.")
    return Measured(linked, statistics, resamples, common, remarks)
