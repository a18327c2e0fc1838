"""Compare the position schemes that a study trained to find the move."""

import statistics
from typing import NamedTuple

from wordorder.metrics.labels import FOUND
from wordorder.report.contents import position_schemes
from wordorder.report.results import Results, Rows, Score

RISE = 1.0
"""A dev curve that gains so many points in its last quarter has not flattened."""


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
        parameters = int(results["wrd-layers"].where(**labels).first["parameters"])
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
    usual = [everyone[name] for name in ("san", "rnn") if name in everyone and not best.causal]
    return best, [entry for entry in dict.fromkeys([second, *usual]) if entry != best]
