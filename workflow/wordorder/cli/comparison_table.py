"""Lay the rows of `compare` out: on one screen, in full, or for a paper."""

import re
import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from tabulate import tabulate

from wordorder.metrics.between_studies import run_name
from wordorder.metrics.labels import FOUND, LABEL, LEVEL
from wordorder.metrics.registry import METRICS, TEXT_METRICS
from wordorder.metrics.summary import Row
from wordorder.report.results import escape_formula
from wordorder.report.table import Cell, Table, latex_lines
from wordorder.util.job_log import printable

SCREEN = 40
_HEADER = ["system", "metric", "value", "95% interval", "delta", "95% interval", "p"]
_HEADER += ["p_sacrebleu", "baseline"]
_SEED = re.compile(r"/seed\d+$")


def _grouped(rows: Iterable[Row], key: Callable[[Row], Hashable]) -> list[list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return list(groups.values())


def over_seeds(rows: Iterable[Row]) -> list[Row]:
    """Give the seeds' means, their standard deviation as `sd`, and their highest p-values."""
    kept = ["results", *LABEL[:-1], "metric", "baseline"]
    rows = (row | {"baseline": row["baseline"] and _SEED.sub("", row["baseline"])} for row in rows)
    means = []
    for group in _grouped(rows, lambda row: tuple(map(row.get, kept))):
        values = list({row.get("seed"): row["value"] for row in group}.values())
        mean = {key: value for key, value in group[0].items() if key != "seed"}
        for key in "value", "low", "high", "delta", "delta_low", "delta_high":
            if mean[key] is not None:
                mean[key] = round(statistics.fmean(row[key] for row in group), 4)
        mean |= {key: mean[key] and max(row[key] for row in group) for key in ("p", "p_sacrebleu")}
        spread = round(statistics.stdev(values), 4) if values[1:] else None
        # Seeds that differ significantly, but in both directions, show no difference.
        agree = len({(row["delta"] or 0) > 0 for row in group}) == 1
        significant = agree and mean["p"] is not None and mean["p"] < LEVEL
        means.append(mean | {"seeds": len(values), "sd": spread, "significant": significant})
    return means


def _heading(row: Row) -> str:
    if "results" not in row:
        return f"{row['n']:,} sentences"
    if row["metric"] not in TEXT_METRICS:
        return f"WRD in {row['source']}, on {row['testset']}: {row['n']:,} instances"
    direction = f"{row['source']} to {row['target']}"
    return f"{row['study']}, {direction}, on {row['testset']}: {row['n']:,} sentences"


def _name(row: Row) -> str:
    return f"{row['results']}: {run_name(row)}" if "results" in row else row["system"]


def _number(row: Row, key: str, sign: str = "") -> str:
    return "" if row[key] is None else f"{row[key]:{sign}.{METRICS[row['metric']].stored}f}"


def _scores(row: Row) -> tuple[Cell, Cell]:
    value, low, high, spread = (_number(row, key) for key in ("value", "low", "high", "sd"))
    gain, least, most = (_number(row, key, "+") for key in ("delta", "delta_low", "delta_high"))
    return Cell(value, low, high, spread), Cell(gain, least, most)


def _cells(row: Row) -> list[str]:
    cells = [_name(row), row["metric"]]
    for score in _scores(row):
        cells.append(score.text + (score.spread and f" ± {score.spread}"))
        cells.append(score.low and f"{score.low} to {score.high}")
    p_values = (f"{row[key]:g}" if row[key] else "" for key in ("p", "p_sacrebleu"))
    return [*cells, *p_values, row["baseline"] or ""]


def _aligned(table: Sequence[Sequence[str]], right: Iterable[int], form: str) -> list[str]:
    sides = ["right" if column in right else "left" for column in range(len(table[0]))]
    return tabulate(table, "firstrow", form, colalign=sides, disable_numparse=True).splitlines()


def in_full(rows: Sequence[Row], markdown: bool = False) -> Iterator[str]:
    """Yield a table for each test set, and then the signatures, if the rows have any."""

    def escaped(text: str) -> str:
        return re.sub(r"[\\`*|<\[&~$]|(?<!\w)_", r"\\\g<0>", printable(text)) if markdown else text

    for number, group in enumerate(_grouped(rows, _heading)):
        table = [_HEADER, *(list(map(escaped, _cells(row))) for row in group)]
        yield "\n" * bool(number) + escaped(_heading(group[0])) + "\n" * markdown
        yield from _aligned(table, range(2, 8), "pipe" if markdown else "plain")
    if signatures := {row["metric"]: row["signature"] for row in rows if "signature" in row}:
        yield ""
        yield from (f"{'- ' * markdown}{m:<11}{escaped(text)}" for m, text in signatures.items())


def overview(rows: Sequence[Row]) -> list[str]:
    """Fit studies on one screen: the main metric on each test set, the folders side by side."""

    def column(row: Row) -> str:
        source, target = row["source"], row["target"]
        task = target if source == target else f"{source}→{target}"
        return f"{row['testset']} {task if row['metric'] == 'bleu' else _condition(row)}".strip()

    def score(row: Row) -> str:
        spread = "" if row["sd"] is None else f"±{row['sd']:.1f}"
        return f"{row['value']:.1f}{spread}{'*' * row['significant']}"

    main = [row for row in rows if row["metric"] in ("bleu", FOUND)]
    main = [row for row in main if not re.search("/(external-)?dev$", row["testset"])] or main
    lines, folders = [], list(dict.fromkeys(row["results"] for row in rows))
    for study in _grouped(main, lambda row: (row["study"], row["metric"])):
        columns = list(dict.fromkeys(map(column, study)))
        table = [["{study}: {metric}".format(**study[0]), *columns]]
        for own in _grouped(study, lambda row: row["system"]):
            cells = ({r["results"]: score(r) for r in own if column(r) == c} for c in columns)
            texts = (" | ".join(cell.get(f, "-") for f in folders) * bool(cell) for cell in cells)
            table.append([own[0]["system"], *texts])
        lines += _aligned(table, range(1, len(table[0])), "plain")
    if len(lines) > (room := SCREEN - 2):
        lines[room - 1 :] = [f"… and {len(lines) - room + 1} more lines."]
    marks = "± is over the seeds; * differs from its baseline in each (p < 0.05)."
    legend = f"{' | '.join(folders)}. {marks}"
    return [*lines, legend, "For intervals and the rest, add --metric, --system or --format."]


def _condition(row: Row) -> str:
    return f"nmt {row['corpus']}" if row["condition"] == "nmt" else row["condition"] or "wrd"


def as_latex(rows: Sequence[Row]) -> Iterator[str]:
    table = Table(notes=["Δ is the gain over the baseline, in a paired test."])
    for own in _grouped(rows, lambda row: (_heading(row), _name(row), row["baseline"])):
        cells = {"system": Cell(_name(own[0]))}
        for row in own:
            cells[row["metric"]], gain = _scores(row)
            cells |= {f"Δ {row['metric']}": gain} if gain.text else {}
        baseline = {"baseline": Cell(own[0]["baseline"])} if own[0]["baseline"] else {}
        table.add(_heading(own[0]), cells | baseline)
    return latex_lines(table)


def as_tsv(rows: Sequence[Row]) -> Iterator[str]:
    yield "\t".join(rows[0])
    for row in rows:
        yield "\t".join(
            "" if v is None else printable(str(escape_formula(v))) for v in row.values()
        )
