"""The table of an analysis, from its rows of scores and tests."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from wordorder.metrics.literalness import ANALYSED
from wordorder.report.render import note
from wordorder.report.results import Results, Rows
from wordorder.report.table import Cell, Table, cell
from wordorder.report.terms import HIGHER, LOWER


def short_names(names: Collection[str]) -> dict[str, str]:
    """Leave the files' folders out, unless those tell them apart."""
    short = {name: PurePath(name).name or name for name in names}
    return short if len(set(short.values())) == len(short) else {name: name for name in names}


def as_rows(rows: Iterable[Mapping[str, Any]], names: Mapping[str, str]) -> Rows:
    """Give rows as a TSV file would, with these names for the systems."""
    return Rows(
        {k: names[v] if k in ("system", "baseline") else str(v) for k, v in row.items()}
        for row in rows
    )


def analysed(results: Results) -> dict[str, tuple[Rows, Rows]]:
    """Give a study's scores and tests for each direction and test set."""
    groups = results["analysis-scores"].by("source", "target", "testset").items()
    tests = results["analysis-tests"]
    return {
        f"{source}→{target}, on {testset}": (scores, tests.where(target=target, testset=testset))
        for (source, target, testset), scores in groups
    }


def against_first(tests: Rows) -> Rows:
    """Leave out the further tests against the reference."""
    return tests.where(baseline=tests.first["baseline"]) if tests else tests


def analysis_table(groups: Mapping[str, tuple[Rows, Rows]], remarks: Iterable[str]) -> Table:
    """Take the scores and the tests of each group, under its title."""
    table, shown = Table(), {name: metric for name, metric in ANALYSED.items() if metric.in_table}
    for title, (scores, tests) in groups.items():
        for system, rows in scores.each("system").items():
            row = {"translation": Cell(system)}
            for metric in filter(rows.each("metric").__contains__, shown):
                test = against_first(tests).where(system=system, metric=metric)
                remark = ["", HIGHER, LOWER][test.sign(metric)] if test else ""
                row[metric] = replace(cell(rows.score(metric), metric), remark=remark)
            table.add(f"{title} ({scores.size:,} sentences)", row)
    meanings = {name: shown[name].meaning for name in table.columns[1:]}
    table.notes += [*remarks, note("analysis", meanings)]
    return table
