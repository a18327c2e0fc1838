"""Intervals and paired tests for systems that are given as sentences."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from wordorder.errors import UserError, suggestion
from wordorder.metrics.aggregates import HEADLINE, METRICS, Statistics
from wordorder.metrics.bootstrap import sacrebleu_p
from wordorder.metrics.scoring import measure
from wordorder.metrics.summary import Row, differences, estimates
from wordorder.metrics.texts import Named


def paired_row(statistics: Statistics, baseline: Statistics, metric: str, resamples: int) -> Row:
    """Return the test of a study's tables, and beside it the p-value that sacrebleu would give."""
    (row,) = differences(statistics, baseline, [metric], resamples)
    p = sacrebleu_p(statistics[metric], baseline[metric], METRICS[metric].aggregate, resamples)
    return row | {"p_sacrebleu": float(f"{p:.3g}")}


def with_test(estimate: Row, baseline: str | None = None, test: Row | None = None) -> Row:
    """Join a score and its paired test in one row. Without a test, those cells are None."""
    names = "delta", "delta_low", "delta_high", "p", "p_sacrebleu"
    tested = {name: (test or {}).get(name.removeprefix("delta_")) for name in names}
    return {**estimate, "baseline": baseline, **tested}


class Selection(NamedTuple):
    """The systems and metrics to keep. Where none is named, all are kept."""

    systems: Collection[str] = ()
    metrics: Collection[str] = ()

    def of(self, rows: list[Row]) -> list[Row]:
        for column, wanted in ("system", self.systems), ("metric", self.metrics):
            known = dict.fromkeys(row[column] for row in rows)
            for name in (names := [wanted] if isinstance(wanted, str) else wanted):
                if name not in known:
                    raise UserError(f"No {column} '{name}' is compared. {suggestion(name, known)}")
            rows = [row for row in rows if not names or row[column] in names]
        return rows


def compare_texts(
    outputs: Sequence[Named], references: Sequence[Named], language: str | None, resamples: int
) -> list[Row]:
    """Return a row for each output and metric. The first output is the baseline."""
    results, signatures = measure(outputs, references, language)
    metrics = [*HEADLINE, "sacrebleu"] if language else HEADLINE
    rows = []
    for output, statistics in zip(outputs, results, strict=True):
        for estimate in estimates(statistics, metrics, resamples):
            metric = estimate["metric"]
            if statistics is results[0]:
                row = with_test(estimate)
            else:
                test = paired_row(statistics, results[0], metric, resamples)
                row = with_test(estimate, outputs[0].name, test)
            rows.append({"system": output.name, **row, "signature": signatures[metric]})
    return rows
