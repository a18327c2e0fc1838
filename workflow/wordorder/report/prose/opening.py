"""The report's opening: each study's task and what was found, in sentences for a newcomer.

A term is explained where it first occurs, which depends on the studies that ran.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from wordorder.config.sections import Probing
from wordorder.report.comparisons import WIDE, Comparison, comparisons
from wordorder.report.prose import link_quality, positions
from wordorder.report.prose.descriptions import language
from wordorder.report.prose.terms import causal_note, encoders, heading, listing, meaning, number
from wordorder.report.results import Results, Rows

_METRICS = {
    "bleu": "BLEU (0 to 100) measures the runs of words that an output shares with the right one.",
    "ribes": "RIBES (0 to 1) measures how well the order of their words agrees.",
    "sacrebleu": "sacreBLEU is BLEU on ordinary, untokenised text, as papers quote it.",
}
_CHOICE = (
    "Where several systems compete with a baseline, the one named did best on development (dev) "
    "sentences, which are kept apart from the test sentences."
)
_OUTSIDE = "An outside system was run elsewhere, and only scored here."
_TASKS = {
    "reordering": (
        "Putting words in order",
        "A system is given a sentence's words in the order of its translation, and must restore "
        "the sentence.",
    ),
    "smt": (
        "Phrase-based translation",
        "A statistical system translates a sentence phrase by phrase. The question is which way "
        "of ordering the words translates best.",
    ),
    "translation": (
        "Neural translation",
        "Each kind of encoder is also trained as part of a translation model.",
    ),
}


class Topic(NamedTuple):
    title: str
    task: str
    findings: list[str]


def _fairest(scores: Rows) -> str:
    """Name the metric in which another tokeniser's output is at no disadvantage."""
    return "sacrebleu" if scores.where(metric="sacrebleu") else "bleu"


def _change(tests: Rows, metric: str) -> str:
    delta = tests.mean(metric, "delta")
    if sign := tests.sign(metric):
        return f"a significant {'gain' if sign > 0 else 'loss'} of {number(abs(delta), metric)}"
    return f"no significant difference ({number(delta, metric, signed=True)})"


def _changes(tests: Rows, metric: str) -> str:
    return f"{_change(tests, metric)}, and in RIBES {_change(tests, 'ribes')}"


def _best_first(values: Mapping[str, float], first: str, others: str) -> str:
    """List systems by their values. The two formats each take a name and a value."""
    best, *rest = sorted(values.items(), key=lambda item: -item[1])
    return listing([first.format(*best), *(others.format(*item) for item in rest)])


def _ranking(results: Results, group: Rows) -> str:
    systems = group.each("system")
    both = {n: rows.mean("both") for n, rows in systems.items() if results.above_chance(rows)}
    if not both:
        return "none can be told from guessing."
    text = _best_first(both, "{} finds {:.1f}% of the moves", "{} {:.1f}%") + "."
    labels = {key: group.first[key] for key in ("testset", "corpus", "condition")}
    leaders = set(sorted(both, key=lambda name: -both[name])[:2])
    tests = results["wrd-tests"].where(**labels)
    pair = Rows(row for row in tests if {row["system"], row["baseline"]} == leaders)
    if pair and not pair.sign("both"):
        text += " The first two do not differ significantly."
    if rest := [name for name in systems if name not in both]:
        text += f" With {listing(rest)}, the result cannot be told from guessing."
    return text


class _Writer:
    """Writes the topics in their order, and remembers what it has explained."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._explained: set[str] = set()

    def _once(self, explanation: str) -> str:
        new = explanation not in self._explained
        self._explained.add(explanation)
        return explanation if new else ""

    def _name(self, study: str, system: str) -> str:
        if (study, system) == ("reordering", "il"):
            return "the words as they were given"
        text = meaning(study, system)
        return system + self._once(f" ({text})") if text else system

    def _versus(self, study: str, group: Comparison, system: str, metric: str) -> str:
        text = f"{self._name(study, system)} scores {group.value(system, metric):.1f} "
        text += heading(metric)
        if system != group.baseline:
            text += f", against {group.value(group.baseline, metric):.1f} for "
            text += self._name(study, group.baseline)
        if tests := group.tests.where(system=system):
            text += f". That is {_changes(tests, metric)}"
        if tests := group.wide_tests.where(system=system):
            text += f". Against {group.value(WIDE, metric):.1f} for {self._name(study, WIDE)}, it "
            text += f"is {_changes(tests, metric)}"
        return text

    def _compared(self, name: str, group: Comparison) -> Iterator[str]:
        source, target = language(group.source), language(group.target)
        task = f"Reordering {target}" if name == "reordering" else f"From {source} to {target}"
        study = "probing" if name == "translation" else name
        if name == "translation":
            bleus = {s: group.value(s) for s in group.systems if s not in group.outside}
            found = _best_first(bleus, "{} scores {:.1f} BLEU", "{} {:.1f}")
        else:
            found = self._versus(study, group, group.chosen or group.baseline, "bleu")
        yield f"{task}, on the {group.size:,} sentences of {group.testset}: {found}."
        for system in group.outside:
            found = self._versus(study, group, system, _fairest(group.systems[system]))
            yield f"On the same sentences, the outside system {found}."

    def texts(self, name: str) -> Topic:
        (title, task), groups = _TASKS[name], list(comparisons(self._results, name))
        if name == "reordering" and self._results.study.il.key == "random":
            task = "A system is given a sentence's words shuffled, and must restore the sentence."
        outside = [group.systems[system] for group in groups for system in group.outside]
        explanations = [_METRICS[metric] for metric in ["bleu", "ribes", *map(_fairest, outside)]]
        if name != "translation" and any(group.chosen for group in groups):
            explanations.append(_CHOICE)
        if outside:
            explanations.append(_OUTSIDE)
        task = " ".join([task, *filter(None, map(self._once, explanations))])
        return Topic(title, task, [line for g in groups for line in self._compared(name, g)])

    def detectors(self, probing: Probing) -> Topic:
        scores, guesses, findings = self._results.tested("wrd-scores"), [], []
        sets = scores.each("testset")
        for testset, rows in sets.items():
            chance = rows.where(system="chance").mean("both")
            guesses.append(f"{chance:.1f}% of the {rows.size:,} moves in {testset}")
            where = f", on {testset}" if len(sets) > 1 else ""
            findings += [
                f"{encoders(*key)}{where}: {_ranking(self._results, group)}"
                for key, group in self._results.rivals(rows).items()
                if key[1]
            ]
        findings[:0] = positions.findings(self._results)
        names = (self._name("probing", s) for s in scores.each("system") if s != "chance")
        unit = "word" if probing.unit == "word" else "word, or part of a word,"
        task = (
            f"One {unit} of a sentence is moved. A small network must say where it is and where it "
            "came from, and sees only what an encoder (a network that reads sentences) made of the "
            "sentence. The more moves it finds, the more that encoder keeps of word order. "
            f"Guessing finds {listing(guesses)}. The study has {listing(names)}."
        )
        if causal := self._results.causal():
            task += f" Of these, {causal_note(causal)}"
        return Topic("What encoders know of word order", task, findings)


def topics(results: Results) -> Iterator[Topic]:
    study, writer = results.study, _Writer(results)
    yield from (writer.texts(name) for name in ("reordering", "smt") if name in study.studies)
    if study.probing:
        yield writer.detectors(study.probing)
        if "nmt" in study.probing.conditions:
            yield writer.texts("translation")
    if study.gold:
        yield Topic(
            "How good the word links are", link_quality.TASK, list(link_quality.findings(results))
        )
