"""Gather the systems that wrote one language for one test set, and say which stand out."""

from collections.abc import Iterator
from dataclasses import dataclass

from wordorder.config.systems import NEURAL
from wordorder.report.results import Results, Rows

WIDE = "lexicalized-wide"
"""The fair baseline of a system that moves words far."""
# What a study's other systems set out to beat, the usual one first.
_BASELINES = {
    "reordering": ["il"],
    "smt": ["lexicalized", WIDE, "monotone", NEURAL],
    "translation": [],
}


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
                further_tests={n: tests.where(baseline=n) for n in (WIDE, NEURAL) if n != baseline},
            )
