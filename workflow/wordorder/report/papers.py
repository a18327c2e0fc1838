"""The papers' figures and claims, and whether a study's results agree."""

import statistics
from collections.abc import Mapping
from typing import NamedTuple

from wordorder.config.sections import Study
from wordorder.metrics.labels import FOUND
from wordorder.report.contents import position_schemes
from wordorder.report.results import Results, Rows, Score
from wordorder.util.language_codes import base

Scores = dict[str, float]
Published = dict[tuple[str, str, str], Scores]
COMPARED = ("rnn", "san", "disan")
RISE = 1.0
"""A dev curve that gains so many points in its last quarter has not flattened."""


def _scores(metrics: str, *values: float | None) -> Scores:
    pairs = zip(metrics.split(), values, strict=True)
    return {metric: value for metric, value in pairs if value is not None}


_TEXT = "bleu ribes ter"
_EDITS = f"{_TEXT} insertions deletions substitutions shifts"
_WRD = "insert original both"

# Each is keyed by the source language, the target language and the system.
REORDERING = {
    ("en", "kn", "il"): _scores(_TEXT, 47.7, 0.693, 38.2),
    ("en", "kn", "transformer"): _scores(_TEXT, 77.4, 0.929, 11.7),
    ("kn", "en", "il"): _scores(_TEXT, 51.5, 0.739, 36.0),
    ("kn", "en", "transformer"): _scores(_TEXT, 85.1, 0.961, 9.5),
}
SMT = {
    ("kn", "en", "lexicalized"): _scores(_EDITS, 19.9, 0.541, 75.4, 3423, 5463, 15637, 4494),
    ("kn", "en", "monotone+transformer"): _scores(_EDITS, 16, 0.537, 77.2, 2525, 7253, 15798, 4160),
    ("en", "kn", "lexicalized"): _scores(_EDITS, 9.2, 0.423, 89.1, 2586, 3043, 15851, 2984),
    ("en", "kn", "monotone+transformer"): _scores(
        _EDITS, 9.2, 0.465, 86.7, 2444, 3233, 15749, 2388
    ),
}
TRANSLATION = {
    ("en", "de", "rnn"): _scores("bleu both", 26.8, 33.9),
    ("en", "de", "san"): _scores("bleu both", 27.3, 41.6),
    ("en", "de", "san-nopos"): _scores("bleu both", 11.5, 0.3),
    ("en", "de", "disan"): _scores("bleu both", 27.6, 39.7),
    ("en", "de", "disan-nopos"): _scores("bleu both", 27.0, 40.1),
    ("en", "ja", "rnn"): _scores("bleu both", 42.9, 29.0),
    ("en", "ja", "san"): _scores("bleu both", 43.6, 32.8),
    ("en", "ja", "disan"): _scores("bleu both", 43.7, 31.2),
    ("en", "ja", "disan-nopos"): _scores("bleu both", 43.1, 31.0),
}
# Keyed by the encoder, in the condition `wrd`.
WRD = {
    "rnn": _scores(_WRD, 78.4, 73.4, 68.2),
    "san": _scores(_WRD, 73.2, 66.0, 60.1),
    "san-nopos": _scores(_WRD, None, None, 0.3),
    "disan": _scores(_WRD, 79.6, 70.1, 68.0),
    "disan-nopos": _scores(_WRD, None, None, 62.8),
}


def wanted(study: Study, corpus: str) -> bool:
    """Tell whether a paper's figures for a corpus's languages may stand beside that corpus's."""
    if study.report.papers is None:
        return not study.corpora[corpus].generated
    return study.report.papers


def for_text(paper: Published, source: str, target: str, system: str) -> Scores:
    return paper.get((base(source), base(target), system), {})


def for_detector(study: Study, corpus: str, language: str, encoder: str) -> Scores:
    """The paper's detectors read the English side of an English–German corpus."""
    languages = base(language), set(map(base, study.corpora[corpus].languages))
    fits = study.report.papers or languages == ("en", {"en", "de"})
    return WRD.get(encoder, {}) if fits and wanted(study, corpus) else {}


class Verdict(NamedTuple):
    holds: bool | None
    """None if this study cannot tell."""
    evidence: object
    """What readings.html quotes. It is empty if the encoders do not all beat chance."""


_TOO_FEW = Verdict(None, None)


def _comparable(results: Results, rows: Rows, condition: str) -> dict[str, Rows]:
    """Return the rows of each corpus in which the paper's three encoders all beat chance."""

    def learnt(corpus: str, system: str) -> bool:
        scores = results.on("wrd-scores").where(corpus=corpus, condition=condition, system=system)
        return bool(scores) and results.above_chance(scores)

    groups = rows.where(condition=condition).each("corpus")
    return {c: group for c, group in groups.items() if all(learnt(c, s) for s in COMPARED)}


def slowest(results: Results) -> Verdict:
    """The slowest learner has the least area under its curve."""
    scores = results.on("wrd-scores").where(condition="wrd")
    rows = results["training"].where(condition="wrd")
    if not (rows and results.ranked(scores).keys() & COMPARED):
        return _TOO_FEW
    areas = {n: statistics.fmean(rows.where(system=n).numbers("dev_accuracy")) for n in COMPARED}
    return Verdict(areas["san"] < min(areas["rnn"], areas["disan"]), areas)


def _short_and_long(groups: Mapping[str, Rows]) -> list[float]:
    """Return the accuracies on jumps of 1 or 2 tokens and on those of 5 or more, if both occur."""
    rows = [row for group in groups.values() for row in group if row["system"] in COMPARED]
    near = Rows(row for row in rows if row["distance"] in ("1", "2"))
    far = Rows(row for row in rows if row["distance"] not in ("1", "2", "3-4"))
    parts = [near, far] if near and far else []
    return [statistics.fmean(part.numbers("value"), part.numbers("n")) for part in parts]


def distance(results: Results) -> Verdict:
    rows = results.on("wrd-distances")
    wrd, nmt = (_short_and_long(_comparable(results, rows, name)) for name in ("wrd", "nmt"))
    if not (wrd and nmt):
        return _TOO_FEW
    return Verdict(nmt[1] < 0.8 * nmt[0] and wrd[1] >= 0.8 * wrd[0], {"nmt": nmt, "wrd": wrd})


def layers(results: Results) -> Verdict:
    leads = [
        max(COMPARED, key=lambda name: rows.where(system=name).mean(FOUND)) == "san"
        for group in _comparable(results, results.on("wrd-layerwise"), "nmt").values()
        for layer, rows in group.each("layer").items()
        if layer != "0"
    ]
    return Verdict(sum(leads) >= 0.75 * len(leads), leads) if leads else _TOO_FEW


def robustness(results: Results) -> Verdict:
    outcomes: set[bool | None] = set()
    evidence = {}
    for corpus, rows in results["moved-tests"].each("corpus").items():
        changes = {name: rows.where(system=name).score("bleu", "delta") for name in COMPARED}
        rnn, rival = changes["rnn"], min(changes["san"], changes["disan"])
        outcomes.add(True if rnn.high < rival.low else False if rival.high < rnn.low else None)
        evidence[corpus] = changes
    return Verdict(outcomes.pop() if len(outcomes) == 1 else None, evidence)


# Each figure's check, and the conditions that a study needs to ask its question.
_CLAIMS = {
    "wrd-curves": (slowest, {"wrd"}),
    "wrd-distances": (distance, {"wrd", "nmt"}),
    "wrd-layers": (layers, {"nmt"}),
    "moved-word": (robustness, {"nmt"}),
}


def check(figure: str, results: Results) -> Verdict | None:
    """Return None if the study did not ask the figure's question."""
    (judge, conditions), probing = _CLAIMS[figure], results.study.probing
    asked = probing and conditions <= set(probing.conditions) and {*COMPARED} <= {*probing.encoders}
    return judge(results) if asked else None


class Entry(NamedTuple):
    name: str
    both: Score
    """With several seeds, its ends are their range."""
    causal: bool
    parameters: int
    tokens: int
    rise: float
    """The points that the seeds' mean accuracy on dev gained in the last quarter of training."""

    @property
    def rising(self) -> bool:
        return self.rise >= RISE


def tokens_seen(training: Rows) -> int:
    """Give the mean, over the seeds, of the tokens that a whole training read."""
    return round(statistics.fmean(max(r.numbers("tokens")) for r in training.each("seed").values()))


def _rise(training: Rows) -> float:
    def gain(seed: Rows) -> float:
        curve = dict(zip(seed.numbers("step"), seed.numbers("dev_accuracy"), strict=True))
        earlier = [value for step, value in curve.items() if step <= 0.75 * max(curve)]
        return max(curve.values()) - max(earlier, default=0)

    return 100 * statistics.fmean(map(gain, training.each("seed").values()))


def entries(results: Results) -> list[Entry]:
    """List the encoders of the `wrd` condition on the main test set, the best first."""
    found = []
    for name, rows in results.on("wrd-scores").where(condition="wrd").each("system").items():
        labels, both = {"system": name, "condition": "wrd"}, rows.score(FOUND)
        if len(values := rows.where(metric=FOUND).numbers("value")) > 1:
            both = both._replace(low=min(values), high=max(values))
        parameters = int(results["wrd-layerwise"].where(**labels).first["parameters"])
        training, causal = results["training"].where(**labels), name in results.causal()
        found.append(Entry(name, both, causal, parameters, tokens_seen(training), _rise(training)))
    return sorted(found, key=lambda entry: -entry.both.value)


def best_and_rivals(results: Results) -> tuple[Entry, list[Entry]]:
    """Find the best scheme of those that see both ways, or else of the causal ones.

    Its rivals are the second best, and the two encoders that the paper compares.
    """
    everyone = {entry.name: entry for entry in entries(results)}
    schemes = [entry for name, entry in everyone.items() if name in position_schemes(results.study)]
    peers = [entry for entry in schemes if not entry.causal]
    best, second, *_ = peers if len(peers) > 1 else [entry for entry in schemes if entry.causal]
    compared = [everyone[name] for name in ("san", "rnn") if name in everyone and not best.causal]
    return best, [entry for entry in dict.fromkeys([second, *compared]) if entry != best]
