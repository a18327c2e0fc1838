"""The table of an analysis, from its rows of scores and tests."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from wordorder.metrics.literalness import ANALYSED
from wordorder.report.render import note
from wordorder.report.results import HIGHER, LOWER, Results, Rows, against_first, constructions
from wordorder.report.table import Cell, Table, cell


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


def _marked(scores: Rows, tests: Rows, metric: str) -> Cell:
    test = tests.where(system=scores.first["system"], metric=metric)
    remark = ["", HIGHER, LOWER][test.sign(metric)] if test else ""
    return replace(cell(scores.score(metric), metric), remark=remark)


def swaps_table(groups: Mapping[str, tuple[Rows, Rows]]) -> Table:
    table, baseline = Table(), ""
    for title, group in groups.items():
        relations, tests = constructions(*group)
        baseline = tests.first["baseline"] if tests else baseline
        for metric, rows in relations.items():
            counts = dict.fromkeys(f"{f(rows.numbers('n')):,.0f}" for f in (min, max))
            row = {"relation": Cell(note("relation", metric)), "word pairs": Cell("–".join(counts))}
            row |= {name: _marked(own, tests, metric) for name, own in rows.each("system").items()}
            table.add(title, row)
    table.notes.append(note("swaps", baseline))
    return table


def analysis_table(groups: Mapping[str, tuple[Rows, Rows]], remarks: Iterable[str]) -> Table:
    """Take the scores and the tests of each group, under its title."""
    table, shown = Table(), {name: metric for name, metric in ANALYSED.items() if metric.in_table}
    for title, (scores, tests) in groups.items():
        for system, rows in scores.each("system").items():
            row = {"translation": Cell(system)}
            for metric in filter(rows.each("metric").__contains__, shown):
                row[metric] = _marked(rows, against_first(tests), metric)
            table.add(f"{title} ({scores.size:,} sentences)", row)
    meanings = {name: shown[name].meaning for name in table.columns[1:]}
    table.notes += [*remarks, note("analysis", meanings)]
    return table
