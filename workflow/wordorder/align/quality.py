"""Score an aligner against human links (Och and Ney, 2003), and predicted orders against links."""

import logging
from collections.abc import Iterable, Sequence

import numpy as np

from wordorder.align.il import source_order, source_ranks
from wordorder.align.links import HumanLinks, Link, parse_human_links, parse_links, read_aligned
from wordorder.align.reading import Links, read_links
from wordorder.config.sections import HUMAN, Policy
from wordorder.metrics.labels import SCORES, TESTS, Label, OrderedSet, comparisons
from wordorder.metrics.literalness import order_counts
from wordorder.metrics.registry import percent
from wordorder.metrics.ribes import ribes
from wordorder.metrics.summary import Statistics, difference, estimate, estimates
from wordorder.sources.lines import zip_to_last_text
from wordorder.util.files import PathLike, read_lines, read_together, write_table
from wordorder.util.parallel import chunked

logger = logging.getLogger(__name__)

_SUSPICIOUS_GAIN = 10


def link_statistics(found: Iterable[Iterable[Link]], human: Iterable[HumanLinks]) -> Statistics:
    """A sure link counts as possible too, whether or not it is listed as such."""
    counts = (
        [len(own & sure), len(own & (sure | possible)), len(own), len(sure)]
        for own, (sure, possible) in zip(map(set, found), human, strict=True)
    )
    in_sure, in_possible, links, sure = np.array(list(counts)).T
    return {
        "aer": np.column_stack([links + sure - in_sure - in_possible, links + sure]),
        "precision": np.column_stack([in_possible, links]),
        "recall": np.column_stack([in_sure, sure]),
    }


def link_scores(found: Iterable[Iterable[Link]], human: Iterable[HumanLinks]) -> dict[str, float]:
    return {k: float(percent(rows.sum(0))) for k, rows in link_statistics(found, human).items()}


def _warn_if_misread(found: Sequence[list[Link]], human: Sequence[HumanLinks], name: str) -> None:
    """Warn if the AER would be far lower with positions shifted by one, or the sides swapped."""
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
) -> Statistics:
    rows = []
    for words, pair_links in zip(sentences, links, strict=True):
        if words:
            oriented = [(j, i) for i, j in pair_links] if flip else pair_links
            il = [words[j] for j in source_order(len(words), oriented, policy)]
            rows.append([ribes(il, words), 1])
    return {"ribes": np.array(rows)}


def write_quality(
    files: Sequence[PathLike],
    runs: Sequence[Label],
    policy: Policy,
    resamples: int,
    scores: PathLike,
    tests: PathLike,
) -> None:
    """Score an aligner's links, and test the IL that they give against that of the sure human ones.

    For each of the `runs`, `files` has the source, the target, the human links and the aligner's.
    """
    score_rows, test_rows = [], []
    for label, (source, target, gold, links) in zip(runs, chunked(files, 4), strict=True):
        sources, targets, found = zip(*read_aligned(source, target, links), strict=True)
        human = [parse_human_links(line, gold, 1, False) for line in read_lines(gold)]
        _warn_if_misread(found, human, f"corpora.{label['corpus']}.gold")
        counts, sure = link_statistics(found, human), [pair.sure for pair in human]
        score_rows += [{**label, **row} for row in estimates(counts, counts, resamples)]
        reverse = {**label, "source": label["target"], "target": label["source"]}
        for run, words, flip in (label, targets, False), (reverse, sources, True):
            ours, theirs = (_il_ribes(words, x, policy, flip) for x in (found, sure))
            for system, own in (label["system"], ours), (HUMAN, theirs):
                score_rows.append({**run, "system": system} | estimate(own, "ribes", resamples))
            test = difference(ours, theirs, "ribes", resamples)
            test_rows.append({**run, "baseline": HUMAN, **test})
    write_table(scores, SCORES, score_rows)
    write_table(tests, TESTS, test_rows)


def write_order_quality(
    sets: Iterable[OrderedSet], policy: Policy, resamples: int, scores: PathLike, tests: PathLike
) -> None:
    """Write each system's `tau` and `frs`, and its paired tests against the systems before it."""
    score_rows, test_rows, metrics = [], [], ["tau", "frs"]
    for each in sets:
        ranks, labels, found = [], each.labels, []
        for text, line in read_together(each.text, each.links):
            links = [link[::-1] if each.flip else link for link in parse_links(line)]
            ranks.append(source_ranks(len(text.split()), links, policy))
        for label, file in zip(labels, each.orders, strict=True):
            orders = [list(range(len(own))) for own in ranks]
            orders = [list(map(int, line.split())) for line in read_lines(file)] if file else orders
            counts = [order_counts(a, b) for a, b in zip(orders, ranks, strict=True)]
            found.append({name: np.array([row[name] for row in counts]) for name in metrics})
            score_rows += [label | row for row in estimates(found[-1], metrics, resamples)]
        systems = list(dict.fromkeys(label["system"] for label in labels))
        for i, j in comparisons(labels, "system", systems):
            rows = (difference(found[i], found[j], metric, resamples) for metric in metrics)
            test_rows += [{**labels[i], "baseline": labels[j]["system"], **row} for row in rows]
    write_table(scores, SCORES, score_rows)
    write_table(tests, TESTS, test_rows)
