"""What a successful run ends with: the headline scores, and where to look."""

from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path

from wordorder.cli.plan import Plan
from wordorder.cli.terminal.words import near
from wordorder.metrics.labels import LABEL
from wordorder.report.prose.findings import headlines
from wordorder.report.results import Results, Row, Rows
from wordorder.util.files import read_table


def _scores(plan: Plan) -> Sequence[Row]:
    scores = plan.results / "scores.tsv"
    return read_table(scores) if scores.exists() else []


def headline_scores(plan: Plan) -> list[str]:
    """A table may be left from another config, so only what scores.tsv has too counts."""
    label = itemgetter(*LABEL)
    current = set(map(label, _scores(plan)))
    folder = plan.results / "tables"
    found = Results.load(plan.study, [*folder.glob("*-scores.tsv"), *folder.glob("wrd-layers.tsv")])
    tables = {
        name: Rows(row for row in rows if label(row) in current)
        for name, rows in found.tables.items()
    }
    return headlines(Results(plan.study, tables))


def where_to_look(plan: Plan, here: Path | None, command: str) -> list[str]:
    """Name the report only if it is up to date, and otherwise the command that makes it."""
    scores = [f"Scores: {near(plan.results / 'scores.tsv', here)}"] if _scores(plan) else []
    if plan.with_report:
        return [*scores, f"Report: {near(plan.results / 'report.html', here)}"]
    return [
        *(scores or [f"Results: {near(plan.results, here)}"]),
        f"For the report, run {command}",
    ]
