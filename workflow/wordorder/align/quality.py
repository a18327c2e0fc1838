"""Score an aligner against human links (Och and Ney, 2003), and predicted orders against links."""

import logging
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set

import numpy as np

from wordorder.align.il import source_order, source_ranks
from wordorder.align.links import (
    HumanLinks,
    Link,
    parse_human_links,
    parse_links,
    read_aligned,
)
from wordorder.align.reading import Links, read_links
from wordorder.config.sections import HUMAN, Policy
from wordorder.metrics.labels import SCORES, TESTS, Label, LinkedSet, OrderedSet, comparisons
from wordorder.metrics.order import ORDER_METRICS, order_counts
from wordorder.metrics.ribes import ribes
from wordorder.metrics.summary import Array, Metric, Row, Statistics, differences, estimates
from wordorder.sources.lines import zip_to_last_text
from wordorder.util.files import PathLike, read_lines, read_together, read_tokens, write_table

logger = logging.getLogger(__name__)

_SUSPICIOUS_GAIN = 10
Ranks = list[int | None]


def link_counts(found: Set[Hashable], sure: Set[Hashable], possible: Set[Hashable]) -> list[int]:
    """Give one sentence's statistics. A sure link is possible too, whether listed there or not."""
    return [len(found & sure), len(found & (sure | possible)), len(found), len(sure)]


def _percent(part: Array, whole: Array) -> Array:
    return 100 * part / np.maximum(whole, 1)


def _error_rate(sums: Array) -> Array:
    links = sums[..., 2] + sums[..., 3]
    return _percent(links - sums[..., 0] - sums[..., 1], links)


LINK_METRICS = {
    "aer": Metric(_error_rate),
    "precision": Metric(lambda sums: _percent(sums[..., 1], sums[..., 2])),
    "recall": Metric(lambda sums: _percent(sums[..., 0], sums[..., 3])),
}


def _counts(found: Iterable[Iterable[Link]], human: Iterable[HumanLinks]) -> Array:
    return np.array([link_counts(set(f), *h) for f, h in zip(found, human, strict=True)])


def link_scores(found: Iterable[Iterable[Link]], human: Iterable[HumanLinks]) -> dict[str, float]:
    sums = _counts(found, human).sum(axis=0)
    return {name: float(metric.aggregate(sums)) for name, metric in LINK_METRICS.items()}


def _warn_if_misread(found: Sequence[list[Link]], human: Sequence[HumanLinks], name: str) -> None:
    """Links that are read the wrong way still get a score, so try the other ways."""
    readings = {
        "counted from 1": ([(i + 1, j + 1) for i, j in links] for links in found),
        "counted from one less": ([(i - 1, j - 1) for i, j in links] for links in found),
        "written with the two languages swapped": ([(j, i) for i, j in links] for links in found),
    }
    given = link_scores(found, human)["aer"]
    rates = {how: link_scores(links, human)["aer"] for how, links in readings.items()}
    best = min(rates, key=rates.__getitem__)
    if rates[best] < given - _SUSPICIOUS_GAIN:
        logger.warning(
            f"The AER is {given:.1f}, but would be {rates[best]:.1f} if the links of {name} were "
            f"taken as {best}. Check where both sets of links start counting, and their direction."
        )


def score_links(
    gold: Links, links: Links, names: Sequence[str], one_based: bool, encoding: str | None = None
) -> dict[str, float]:
    """Score links against human ones. `names` is what errors call the two."""
    streams = [
        read_links(gold, names[0], encoding, one_based=one_based),
        read_links(links, names[1], encoding, need_sure=False),
    ]
    rows = list(zip_to_last_text(streams, names))
    human = [parse_human_links(line, names[0], 1, False) for line, _ in rows]
    found = [parse_links(line) for _, line in rows]
    _warn_if_misread(found, human, names[0])
    return link_scores(found, human)


def aer(gold: Links, links: Links, one_based: bool = False) -> dict[str, float]:
    """Return the `aer`, `precision` and `recall` of links, each from 0 to 100.

    Args:
        gold: A file, or each sentence's human links. `0-2` is sure, and `1p3` or `1?3` possible.
        links: Each sentence's links, counted from 0, as a string or as (source, target) pairs.
        one_based: Whether the positions in `gold` count from 1.

    Raises:
        UserError: If a link is malformed, or the two differ in length.

    >>> aer(["0-0 1-1 2p2"], [[(0, 0), (2, 2)]])
    {'aer': 25.0, 'precision': 100.0, 'recall': 50.0}
    """
    return score_links(gold, links, ["gold", "links"], one_based)


def _il_ribes(
    sentences: Iterable[list[str]], links: Iterable[Iterable[Link]], policy: Policy, flip: bool
) -> Array:
    rows = []
    for words, pair_links in zip(sentences, links, strict=True):
        if words:
            oriented = [(j, i) for i, j in pair_links] if flip else pair_links
            il = [words[j] for j in source_order(len(words), oriented, policy)]
            rows.append([ribes(il, words), 1])
    return np.array(rows)


def measure_aligner(
    files: Sequence[PathLike], label: Label, policy: Policy, resamples: int
) -> tuple[list[Row], list[Row]]:
    """Return the scores of an aligner's links, and paired tests of its IL against the humans'.

    `files` has the source, the target, the human links and the aligner's. The IL leaves nothing
    to chance, which would blur the difference, and takes only the sure ones of the human links.
    """
    source, target, gold, links = files
    sources, targets, found = zip(*read_aligned(source, target, links), strict=True)
    human = [parse_human_links(line, gold, 1, False) for line in read_lines(gold)]
    _warn_if_misread(found, human, f"corpora.{label['corpus']}.gold")
    counts = dict.fromkeys(LINK_METRICS, _counts(found, human))
    scores, tests = [{**label, **row} for row in estimates(counts, LINK_METRICS, resamples)], []
    reverse = {**label, "source": label["target"], "target": label["source"]}
    for run, sentences, flip in (label, targets, False), (reverse, sources, True):
        ours, theirs = (
            {"ribes": _il_ribes(sentences, each, policy.for_measuring(), flip)}
            for each in (found, [pair.sure for pair in human])
        )
        for system, statistics in (label["system"], ours), (HUMAN, theirs):
            (row,) = estimates(statistics, ["ribes"], resamples)
            scores.append({**run, "system": system, **row})
        (test,) = differences(ours, theirs, ["ribes"], resamples)
        tests.append({**run, "baseline": HUMAN, **test})
    return scores, tests


def write_quality(
    corpora: Iterable[tuple[Sequence[PathLike], Label]],
    policy: Policy,
    resamples: int,
    *,
    scores: PathLike,
    tests: PathLike,
) -> None:
    """Write what `measure_aligner` finds for each corpus's files and label."""
    measured = [measure_aligner(files, label, policy, resamples) for files, label in corpora]
    write_table(scores, SCORES, (row for rows, _ in measured for row in rows))
    write_table(tests, TESTS, (row for _, rows in measured for row in rows))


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
