"""What a successful run ends with: the headline scores, and where to look."""

from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path

from wordorder.metrics.labels import LABEL
from wordorder.report.headlines import headlines
from wordorder.report.results import Results, Row, Rows
from wordorder.runner.agenda import Agenda
from wordorder.runner.terminal.words import near
from wordorder.util.files import read_table


def _scores(agenda: Agenda) -> Sequence[Row]:
    scores = agenda.results / "scores.tsv"
    return read_table(scores) if scores.exists() else []


def headline_scores(agenda: Agenda) -> list[str]:
    """A table may be left from another config, so only what scores.tsv has too counts."""
    label = itemgetter(*LABEL)
    current = set(map(label, _scores(agenda)))
    folder = agenda.results / "tables"
    found = Results.load(
        agenda.study, [*folder.glob("*-scores.tsv"), *folder.glob("wrd-layers.tsv")]
    )
    tables = {
        name: Rows(row for row in rows if label(row) in current)
        for name, rows in found.tables.items()
    }
    return headlines(Results(agenda.study, tables))


def where_to_look(agenda: Agenda, here: Path | None, command: str) -> list[str]:
    """Name the report only if it is up to date, and otherwise the command that makes it."""
    scores = [f"Scores: {near(agenda.results / 'scores.tsv', here)}"] if _scores(agenda) else []
    if agenda.with_report:
        return [*scores, f"Report: {near(agenda.results / 'report.html', here)}"]
    return [
        *(scores or [f"Results: {near(agenda.results, here)}"]),
        f"For the report, run {command}",
    ]
