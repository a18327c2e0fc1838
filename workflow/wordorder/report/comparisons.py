"""Gather the systems that wrote one language for one test set, and say which stand out."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from wordorder.config.systems import NEURAL
from wordorder.metrics.labels import FOUND
from wordorder.report.results import Results, Rows, setting

WIDE = "lexicalized-wide"
"""The fair baseline of a system that moves words far."""
# What a study's other systems set out to beat, the usual one first.
_BASELINES = {
    "reordering": ["il"],
    "smt": ["lexicalized", WIDE, "monotone", NEURAL],
    "translation": [],
}
_MOST_LINES = 8
_MOST_ENCODERS = 3


@dataclass(frozen=True)
class Comparison:
    """Systems on one test set.

    Attributes:
        source: The corpus's other language, in the reordering study too.
        main: Whether this is the corpus's main test set.
        systems: Each one's scores, with the outside systems last.
        baseline: The study's, or else its first system.
        chosen: Of the study's systems that are no baseline, the best on dev, if there are any.
        tests: The paired tests against `baseline`.
        every_test: Those against any baseline, and against the system that does best here.
        further_tests: Those against `WIDE` and `NEURAL`, where these are further baselines.
    """

    corpus: str
    source: str
    target: str
    testset: str
    main: bool
    systems: dict[str, Rows]
    outside: list[str]
    baseline: str
    chosen: str | None
    tests: Rows
    every_test: Rows
    further_tests: dict[str, Rows]

    @property
    def size(self) -> int:
        return self.systems[self.baseline].size

    @property
    def ranked(self) -> list[str]:
        """The study's own systems, the best in BLEU first."""
        own = (system for system in self.systems if system not in self.outside)
        return sorted(own, key=lambda system: -self.value(system))

    def value(self, system: str, metric: str = "bleu") -> float:
        return self.systems[system].mean(metric)

    def lead(self, system: str, other: str) -> int | None:
        """Give 1 or -1 if a system's BLEU is significantly higher or lower, or None if untested."""
        for sign, (ours, theirs) in (1, (system, other)), (-1, (other, system)):
            if tests := self.every_test.where(system=ours, baseline=theirs, metric="bleu"):
                return sign * tests.sign("bleu")
        return None


def best_on_dev(dev: Rows, metric: str, excluded: list[str]) -> str | None:
    systems = {name: rows for name, rows in dev.each("system").items() if name not in excluded}
    return max(systems, key=lambda name: systems[name].mean(metric), default=None)


def comparisons(results: Results, name: str) -> Iterator[Comparison]:
    """Go through the tables of `reordering`, `smt` or `translation`, a direction at a time."""
    main = results.on(f"{name}-scores").each("testset")
    for (corpus, target), rows in results.tested(f"{name}-scores").by("corpus", "target").items():
        dev = results.on(f"{name}-scores", "dev").where(corpus=corpus, target=target)
        for testset, group in rows.each("testset").items():
            systems = group.each("system")
            outside = [system for system in systems if results.is_outside(systems[system])]
            own = [system for system in systems if system not in outside]
            baseline = next(system for system in [*_BASELINES[name], *own] if system in own)
            tests = results[f"{name}-tests"].where(testset=testset, target=target)
            yield Comparison(
                corpus=corpus,
                source=results.study.corpora[corpus].other(target),
                target=target,
                testset=testset,
                main=testset in main,
                systems={system: systems[system] for system in [*own, *outside]},
                outside=outside,
                baseline=baseline,
                chosen=best_on_dev(dev, "bleu", [*_BASELINES[name], *outside]),
                tests=tests.where(baseline=baseline),
                every_test=tests,
                further_tests={n: tests.where(baseline=n) for n in (WIDE, NEURAL) if n != baseline},
            )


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
            beside = ", ".join(f"{name} {rows.mean(FOUND):.1f}%" for name, rows in baselines)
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
    """Give the main scores in at most 8 lines, from any `*-scores` and `wrd-layerwise`."""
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
