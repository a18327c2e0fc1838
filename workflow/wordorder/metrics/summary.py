"""Turn sentence statistics into table rows: scores with intervals, by length, and compared."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from wordorder.metrics.aggregates import METRICS, Metric, Statistics
from wordorder.metrics.bootstrap import interval, paired_test

Row = dict[str, Any]

Metrics = Mapping[str, Metric] | Iterable[str]
"""Metrics under their names, or just the names of metrics of text."""

LENGTH_BINS = {
    "0": (0, 0),
    "1-5": (1, 5),
    "6-10": (6, 10),
    "11-20": (11, 20),
    "21-30": (21, 30),
    "31-40": (31, 40),
    "41+": (41, math.inf),
}


def _named(metrics: Metrics) -> Mapping[str, Metric]:
    return metrics if isinstance(metrics, Mapping) else {name: METRICS[name] for name in metrics}


def estimates(statistics: Statistics, metrics: Metrics, resamples: int) -> list[Row]:
    """Return a row for each metric: `metric value low high n`, with a 95% interval."""
    rows = []
    for name, metric in _named(metrics).items():
        estimate = interval(statistics[name], metric.aggregate, resamples)
        scores = _rounded(metric, estimate._asdict())
        rows.append({"metric": name, **scores, "n": len(statistics[name])})
    return rows


def by_length(statistics: Statistics, metrics: Metrics, resamples: int) -> list[Row]:
    """Return `estimates` for each bin of reference lengths that has sentences, as `length`."""
    rows = []
    for label, (shortest, longest) in LENGTH_BINS.items():
        chosen = (shortest <= statistics["length"]) & (statistics["length"] <= longest)
        if chosen.any():
            subset = {name: array[chosen] for name, array in statistics.items()}
            rows += [{"length": label, **row} for row in estimates(subset, metrics, resamples)]
    return rows


def differences(
    statistics: Statistics, baseline: Statistics, metrics: Metrics, resamples: int
) -> list[Row]:
    """Return a paired test for each metric: `metric delta low high p n`, system less baseline."""
    rows = []
    for name, metric in _named(metrics).items():
        delta, low, high, p = paired_test(
            statistics[name], baseline[name], metric.aggregate, resamples
        )
        scores = _rounded(metric, {"delta": delta, "low": low, "high": high})
        rows.append({"metric": name, **scores, "p": float(f"{p:.3g}"), "n": len(statistics[name])})
    return rows


def _rounded(metric: Metric, scores: dict[str, float]) -> dict[str, float]:
    # With None, `round` gives an integer; adding 0 turns -0.0 into 0.0.
    return {key: round(value, metric.decimals or None) + 0 for key, value in scores.items()}
