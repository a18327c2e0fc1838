"""Compare the systems that wrote one language for one test set, and answer each study."""

import re
from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup

from wordorder.config.sections import Study
from wordorder.config.systems import NEURAL
from wordorder.report.analysis import analysed
from wordorder.report.render import render
from wordorder.report.results import Results, Rows, read_sheet

WIDE = "lexicalized-wide"
"""The fair baseline of a system that moves words far."""
# Each study's baselines, the main one first.
_BASELINES = {"reordering": ["il"], "smt": ["lexicalized", WIDE, "monotone", NEURAL]}


class Comparison:
    """The scores of the systems in the table `name`, on one test set and in one direction."""

    def __init__(self, results: Results, name: str, rows: Rows) -> None:
        corpus, target, testset = (rows.first[key] for key in ("corpus", "target", "testset"))
        self.corpus, self.target, self.testset = corpus, target, testset
        self.source = results.study.corpora[corpus].other(target)
        self.main = testset in results.on(f"{name}-scores").each("testset")
        """Whether this is the corpus's main test set."""
        systems, baselines = rows.each("system"), _BASELINES.get(name, [])
        self.outside = [system for system in systems if results.is_outside(systems[system])]
        self.own = [system for system in systems if system not in self.outside]
        self.systems = {system: systems[system] for system in [*self.own, *self.outside]}
        self.baseline = next(system for system in [*baselines, *self.own] if system in self.own)
        dev = results.on(f"{name}-scores", "dev").where(corpus=corpus, target=target).each("system")
        candidates = (system for system in dev if system not in [*baselines, *self.outside])
        self.chosen = max(candidates, key=lambda system: dev[system].mean("bleu"), default=None)
        """The best system on dev, apart from baselines and outside systems."""
        self.every_test = tests = results[f"{name}-tests"].where(testset=testset, target=target)
        self.tests = tests.where(baseline=self.baseline)
        further = (other for other in (WIDE, NEURAL) if other != self.baseline)
        self.further_tests = {other: tests.where(baseline=other) for other in further}

    @property
    def size(self) -> int:
        return self.systems[self.baseline].size

    @property
    def ranked(self) -> list[str]:
        """The study's own systems, the best in BLEU first."""
        return sorted(self.own, key=lambda system: -self.value(system))

    def value(self, system: str, metric: str = "bleu") -> float:
        return self.systems[system].mean(metric)

    def lead(self, system: str, other: str) -> int | None:
        """Give 1 or -1 if a system's BLEU is significantly higher or lower, or None if untested."""
        for sign, (ours, theirs) in (1, (system, other)), (-1, (other, system)):
            if tests := self.every_test.where(system=ours, baseline=theirs, metric="bleu"):
                return sign * tests.sign("bleu")
        return None


def comparisons(results: Results, name: str) -> Iterator[Comparison]:
    """Go through the tables of `reordering`, `smt` or `translation`, a direction at a time."""
    for rows in results.tested(f"{name}-scores").by("corpus", "target").values():
        yield from (Comparison(results, name, group) for group in rows.each("testset").values())


def answers(study: Study, folder: Path) -> list[tuple[str, str]]:
    """Give the report's questions and answers as plain text, for the studies in scores.tsv."""
    current = {row["study"] for file in folder.glob("scores.tsv") for row in read_sheet(file)}
    kinds = "*-scores", "*-tests", "wrd-layerwise"
    tables = {
        file.stem: Rows(row for row in read_sheet(file) if row["study"] in current)
        for kind in kinds
        for file in folder.glob(f"tables/{kind}.tsv")
    }
    results = Results(study, tables)
    context = {"study": study, "comparisons": comparisons, "analysed": analysed(results)}
    page = render("answers.html", results=results, **context)
    found = re.findall(r"<h2>(.*?)</h2><p>(.*?)</p>", page, re.DOTALL)
    return [(Markup(question).striptags(), Markup(text).striptags()) for question, text in found]
