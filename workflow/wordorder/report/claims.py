"""What the probing paper reads from each of its figures, and whether that holds here."""

import statistics
from collections.abc import Mapping
from typing import NamedTuple

from wordorder.metrics.labels import FOUND
from wordorder.report.results import Results, Rows

COMPARED = ("rnn", "san", "disan")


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


def _steps_to_converge(curve: Rows) -> int:
    steps = {int(s): sum(r.numbers("dev_accuracy")) / len(r) for s, r in curve.each("step").items()}
    return min(step for step, value in steps.items() if value >= 0.9 * max(steps.values()))


def slowest(results: Results) -> Verdict:
    for rows in _comparable(results, results["training"], "wrd").values():
        steps = {name: _steps_to_converge(rows.where(system=name)) for name in COMPARED}
        rival = max(steps["rnn"], steps["disan"])
        return Verdict(None if steps["san"] == rival else steps["san"] > rival, steps)
    return _TOO_FEW


def _kept_at_distance(groups: Mapping[str, Rows]) -> float | None:
    """Return the accuracy on jumps of 5 or more tokens, as a share of that on jumps of 1 or 2."""
    rows = [row for group in groups.values() for row in group if row["system"] in COMPARED]
    near = Rows(row for row in rows if row["distance"] in ("1", "2"))
    far = Rows(row for row in rows if row["distance"] not in ("1", "2", "3-4"))
    if not (far and any(near.numbers("value"))):
        return None
    means = [statistics.fmean(part.numbers("value"), part.numbers("n")) for part in (far, near)]
    return means[0] / means[1]


def distance(results: Results) -> Verdict:
    rows = results.on("wrd-distances")
    wrd, nmt = (_kept_at_distance(_comparable(results, rows, name)) for name in ("wrd", "nmt"))
    if wrd is None or nmt is None:
        return _TOO_FEW
    return Verdict(nmt < 0.8 <= wrd, {"wrd": wrd, "nmt": nmt})


def layers(results: Results) -> Verdict:
    leads = [
        max(COMPARED, key=lambda name: rows.where(system=name).mean(FOUND)) == "san"
        for group in _comparable(results, results.on("wrd-layers"), "nmt").values()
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
