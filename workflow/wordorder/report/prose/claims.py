"""What the probing paper reads from each of its figures, and whether that holds here."""

import statistics
from collections.abc import Callable, Mapping
from typing import NamedTuple

from wordorder.report.prose.terms import PROBING_PAPER, listing, number
from wordorder.report.results import Results, Rows

COMPARED = ("rnn", "san", "disan")


class Verdict(NamedTuple):
    holds: bool | None
    """None if this study cannot tell."""
    evidence: str


_TOO_FEW = Verdict(None, "rnn, san and disan are not all above chance")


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
        reached = listing(f"{name} at step {step:,}" for name, step in steps.items())
        holds = None if steps["san"] == rival else steps["san"] > rival
        return Verdict(holds, f"90% of its best dev accuracy is reached by {reached}")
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
        return Verdict(None, f"{_TOO_FEW.evidence}, or too few moves are long")
    return Verdict(
        nmt < 0.8 <= wrd,
        f"on moves of 5 tokens or more, the first keep {nmt:.0%} and the second {wrd:.0%} of their "
        "accuracy on moves of 1 or 2 (80% or more counts as hardly hurt)",
    )


def layers(results: Results) -> Verdict:
    leads = [
        max(COMPARED, key=lambda name: rows.where(system=name).mean("both")) == "san"
        for group in _comparable(results, results.on("wrd-layers"), "nmt").values()
        for layer, rows in group.each("layer").items()
        if layer != "0"
    ]
    if not leads:
        return _TOO_FEW
    evidence = (
        f"san leads rnn and disan at {sum(leads)} of {len(leads)} layers, over all language pairs"
    )
    return Verdict(sum(leads) >= 0.75 * len(leads), evidence)


def robustness(results: Results) -> Verdict:
    outcomes: set[bool | None] = set()
    evidence = []
    for corpus, rows in results["moved-tests"].each("corpus").items():
        changes = {name: rows.where(system=name).score("bleu", "delta") for name in COMPARED}
        rnn, rival = changes["rnn"], min(changes["san"], changes["disan"])
        outcomes.add(True if rnn.high < rival.low else False if rival.high < rnn.low else None)
        scores = listing(
            f"{number(c.value, 'bleu', signed=True)} for {name}" for name, c in changes.items()
        )
        evidence.append(f"{scores} in {corpus}")
    holds = outcomes.pop() if len(outcomes) == 1 else None
    doubt = "; the intervals overlap, or the language pairs disagree" if holds is None else ""
    return Verdict(holds, f"BLEU changes by {'; '.join(evidence)}{doubt}")


class Claim(NamedTuple):
    text: str
    conditions: set[str]
    """Those that a study needs, with the three encoders, to ask the question."""
    check: Callable[[Results], Verdict]


CLAIMS = {
    "wrd-curves": Claim("self-attention (san) learns the task most slowly", {"wrd"}, slowest),
    "wrd-distances": Claim(
        "long moves hurt encoders that were trained to translate, but hardly those that were "
        "trained to find the move",
        {"wrd", "nmt"},
        distance,
    ),
    "wrd-layers": Claim(
        "among encoders trained to translate, san leads at almost every layer", {"nmt"}, layers
    ),
    "moved-word": Claim("the recurrent encoder (rnn) loses most", {"nmt"}, robustness),
}


def verdict(figure: str, results: Results) -> str:
    """Say whether the paper's reading of a figure holds, if the study asked its question."""
    claim, probing = CLAIMS.get(figure), results.study.probing
    if not claim or not probing:
        return ""
    if not (claim.conditions <= set(probing.conditions) and set(COMPARED) <= set(probing.encoders)):
        return ""
    holds, evidence = claim.check(results)
    answer = {True: "That holds here", False: "That does not hold here", None: "Undecided here"}
    return f"{PROBING_PAPER} find that {claim.text}. {answer[holds]}: {evidence}."
