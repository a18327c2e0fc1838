"""What a successful run ends with: the headline scores, and where to look."""

from pathlib import Path

from wordorder.cli.plan import Plan
from wordorder.cli.terminal.words import near
from wordorder.util.files import read_table


def _scored_studies(plan: Plan) -> set[str]:
    scores = plan.results / "scores.tsv"
    return {row["study"] for row in read_table(scores)} if scores.exists() else set()


def headline_scores(plan: Plan) -> list[str]:
    return []


def where_to_look(plan: Plan, here: Path | None, command: str) -> list[str]:
    """Name the report only if it is up to date, and otherwise the command that makes it."""
    scores = [f"Scores: {near(plan.results / 'scores.tsv', here)}"] if _scored_studies(plan) else []
    if plan.with_report:
        return [*scores, f"Report: {near(plan.results / 'report.html', here)}"]
    return [
        *(scores or [f"Results: {near(plan.results, here)}"]),
        f"For the report, run {command}",
    ]
