"""Lay the rows of `compare` out for a terminal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tabulate import tabulate

from wordorder.metrics.aggregates import METRICS
from wordorder.metrics.between_studies import run_name
from wordorder.metrics.summary import Row

_HEADER = ["system", "metric", "value", "95% interval", "delta", "95% interval", "p"]
_HEADER += ["p_sacrebleu", "baseline"]
_NUMBERS = range(2, 8)


def comparison_lines(rows: Sequence[Row]) -> Iterator[str]:
    """Yield a table for each test set, and then the signatures, if the rows have any."""
    groups = defaultdict(list)
    for row in rows:
        groups[_heading(row)].append(_cells(row))
    for number, (heading, table) in enumerate(groups.items()):
        if number:
            yield ""
        yield heading
        yield from _aligned([_HEADER, *table])
    if signatures := {row["metric"]: row["signature"] for row in rows if "signature" in row}:
        yield ""
        yield from _aligned(list(signatures.items()))


def _heading(row: Row) -> str:
    if "results" not in row:
        return f"{row['n']:,} sentences"
    if row["metric"] not in METRICS:
        return f"WRD in {row['source']}, on {row['testset']}: {row['n']:,} instances"
    direction = f"{row['source']} to {row['target']}"
    return f"{row['study']}, {direction}, on {row['testset']}: {row['n']:,} sentences"


def _cells(row: Row) -> list[str]:
    system = f"{row['results']}: {run_name(row)}" if "results" in row else row["system"]
    form = f".{METRICS[row['metric']].decimals if row['metric'] in METRICS else 2}f"
    cells = [system, row["metric"], f"{row['value']:{form}}"]
    cells.append(f"{row['low']:{form}} to {row['high']:{form}}")
    if row["baseline"] is None:
        return cells + [""] * (len(_HEADER) - len(cells))
    interval = f"{row['delta_low']:+{form}} to {row['delta_high']:+{form}}"
    p_values = (f"{row[key]:g}" if row[key] else "" for key in ("p", "p_sacrebleu"))
    return [*cells, f"{row['delta']:+{form}}", interval, *p_values, row["baseline"]]


def _aligned(table: Sequence[Sequence[str]]) -> list[str]:
    sides = ["right" if column in _NUMBERS else "left" for column in range(len(table[0]))]
    return tabulate(table, tablefmt="plain", colalign=sides, disable_numparse=True).splitlines()
