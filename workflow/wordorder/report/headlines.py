"""A study's main scores in a few lines, for a terminal."""

import itertools
from collections.abc import Iterator, Mapping

from wordorder.metrics.labels import FOUND
from wordorder.report.comparisons import comparisons
from wordorder.report.results import Results
from wordorder.report.terms import setting

_MOST_LINES = 8
_MOST_ENCODERS = 3


def _leaders(values: Mapping[str, float]) -> list[str]:
    return sorted(values, key=lambda name: -values[name])[:_MOST_ENCODERS]


def _texts(results: Results, name: str, task: str) -> Iterator[str]:
    for group in sorted(comparisons(results, name), key=lambda group: not group.main):
        bleus = {system: group.value(system) for system in group.systems}
        shown = [group.chosen or group.baseline, *group.outside[:1], group.baseline]
        shown[-1:-1] = [system for system in group.further_tests if system in group.systems]
        scores = (
            f"{'left as given' if system == 'il' else system} {bleus[system]:.1f}"
            for system in (_leaders(bleus) if name == "translation" else dict.fromkeys(shown))
        )
        languages = group.target if name == "reordering" else f"{group.source}→{group.target}"
        yield f"{task} {languages}, BLEU on {group.testset}: {', '.join(scores)}"


def _detectors(results: Results) -> Iterator[str]:
    scores = results.on("wrd-scores")
    for (corpus, condition, causal), group in results.rivals(scores).items():
        if condition:
            both = {name: rows.mean(FOUND) for name, rows in group.each("system").items()}
            shares = ", ".join(f"{name} {both[name]:.1f}%" for name in _leaders(both))
            baselines = scores.where(condition="").each("system").items()
            beside = ", ".join(f"{name} {rows.mean('both'):.1f}%" for name, rows in baselines)
            kind = f"{'causal, ' if causal else ''}{setting(corpus, condition)}"
            yield f"Probing, {kind}: {shares} ({beside})"


def _aligners(results: Results) -> Iterator[str]:
    for row in results["alignment-scores"].where(metric="aer"):
        yield f"Alignment, AER on {row['testset']}: {row['system']} {float(row['value']):.1f}"


def _analysis(results: Results) -> Iterator[str]:
    groups = results["analysis-scores"].by("source", "target", "testset").items()
    for (source, target, testset), rows in groups:
        ranked, systems = rows.ranked("crossings"), rows.each("system")
        shown = dict.fromkeys([ranked[0], ranked[-1], "reference"])
        shares = ", ".join(f"{name} {systems[name].mean('crossings'):.1f}%" for name in shown)
        yield f"Analysis {source}→{target}, crossings on {testset}: {shares}"


def headlines(results: Results) -> list[str]:
    """Give the main scores in at most 8 lines, from any study's `*-scores` and `wrd-layers`."""
    topics = [
        list(_texts(results, "reordering", "Reordering")),
        list(_texts(results, "smt", "Translation")),
        list(_texts(results, "translation", "Neural")),
        list(_detectors(results)),
        list(_analysis(results)),
        list(_aligners(results)),
    ]
    # Each topic gets its first line before any gets its second.
    in_turn = [line for lines in itertools.zip_longest(*topics) for line in lines if line]
    return [line for lines in topics for line in lines if line in in_turn[:_MOST_LINES]]
