"""Measure predicted orders of a source against the order that its links give."""

from collections.abc import Iterable, Iterator

import numpy as np

from wordorder.align.il import source_ranks
from wordorder.align.links import parse_links
from wordorder.config.sections import Policy
from wordorder.metrics.aggregates import Statistics
from wordorder.metrics.labels import SCORES, TESTS, LinkedSet, OrderedSet, comparisons
from wordorder.metrics.order import ORDER_METRICS, order_counts
from wordorder.metrics.summary import Row, differences, estimates
from wordorder.util.files import PathLike, read_together, read_tokens, write_table

Ranks = list[int | None]


def _ranks(linked: LinkedSet, policy: Policy) -> Iterator[Ranks]:
    """Of human links, only the sure ones count."""
    for text, line in read_together(linked.text, linked.links):
        links = set(parse_links(line))
        oriented = [(j, i) for i, j in links] if linked.flip else links
        yield source_ranks(len(text.split()), oriented, policy)


def _statistics(orders: PathLike | None, sentences: list[Ranks]) -> Statistics:
    if orders:
        given = [list(map(int, order)) for order in read_tokens(orders)]
    else:
        given = [list(range(len(ranks))) for ranks in sentences]
    counts = [order_counts(order, ranks) for order, ranks in zip(given, sentences, strict=True)]
    return {name: np.array([each[name] for each in counts]) for name in ORDER_METRICS}


def write_order_quality(
    sets: Iterable[OrderedSet], policy: Policy, resamples: int, *, scores: PathLike, tests: PathLike
) -> None:
    """Write each system's scores, and its paired tests against the systems before it."""
    score_rows: list[Row] = []
    test_rows: list[Row] = []
    for each in sets:
        sentences, labels = list(_ranks(each.linked, policy)), each.labels
        found = [_statistics(orders, sentences) for orders in each.orders]
        for label, statistics in zip(labels, found, strict=True):
            score_rows += [label | row for row in estimates(statistics, ORDER_METRICS, resamples)]
        systems = list(dict.fromkeys(label["system"] for label in labels))
        for i, j in comparisons(labels, "system", systems):
            rows = differences(found[i], found[j], ORDER_METRICS, resamples)
            test_rows += [{**labels[i], "baseline": labels[j]["system"], **row} for row in rows]
    write_table(scores, SCORES, score_rows)
    write_table(tests, TESTS, test_rows)
