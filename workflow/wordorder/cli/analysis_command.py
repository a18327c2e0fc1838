"""`wordorder analyse`."""

import argparse
import json
import shutil
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordorder.cli.arguments import Commands, add_command, positive
from wordorder.cli.link_commands import add_aligner_options, aligner_options
from wordorder.util.job_log import printable
from wordorder.util.progress import with_bar

if TYPE_CHECKING:
    from wordorder.api.analyse import Analysis


def _cell(cell: Any) -> str:
    from wordorder.report.terms import MARKS

    interval = f"{MARKS.get(cell.remark, '')}\n{cell.low}–{cell.high}" if cell.low else ""
    return cell.text + interval


def _told(result: "Analysis") -> Iterator[str]:
    from tabulate import tabulate

    from wordorder.report.analysis import analysis_table, as_rows, short_names
    from wordorder.report.render import note, note_lines
    from wordorder.report.table import Cell

    systems = result.measured.statistics
    names = {system: printable(name) for system, name in short_names(systems).items()}
    scores, tests = as_rows(result.scores, names), as_rows(result.tests, names)
    table = analysis_table({"": (scores, tests)}, map(printable, result.remarks))
    cells = [[_cell(row.get(name, Cell())) for name in table.columns] for row in table.rows]
    origin = printable(result.measured.linked.signature)
    yield f"{scores.size:,} sentences, with links from {origin}\n"
    yield tabulate(cells, table.columns, disable_numparse=True)
    width = min(shutil.get_terminal_size().columns, 100)
    findings = note_lines("findings", scores, tests)
    for text in ["", table.footnote, "", *findings, "", note("literalness")]:
        yield textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)


def _analyse(arguments: argparse.Namespace) -> Iterator[str]:
    from wordorder.api.analyse import analyse

    keys = ["languages", "reference", "links", "tokenized", "possible", "output", "resamples"]
    keys += ["encoding", "column"]
    given = {key: value for key in keys if (value := getattr(arguments, key)) is not None}
    rows = analyse(
        arguments.source,
        *arguments.translations,
        track=with_bar,
        **given | aligner_options(arguments),
    )
    yield from [json.dumps(rows)] if arguments.json else _told(rows)
    if arguments.output and not arguments.json:
        yield f"\nReport: {printable(str(Path(arguments.output, 'report.html')))}"


def add_commands(commands: Commands) -> None:
    summary = "measure how translations order their words"
    parser = add_command(commands, "analyse", _analyse, summary, aliases=["analyze"])
    add = parser.add_argument
    add("source", metavar="SRC")
    add("translations", metavar="TRANSLATION", nargs="*", help="the first is the baseline")
    add("--languages", nargs=2, metavar="CODE", help="of SRC, and of the translations")
    add("--reference", metavar="REF", help="adds it as a row, and lrscore")
    add("--output", metavar="DIR", help="also write a page, tables and the links")
    add("--json", action="store_true", help="print a JSON list of rows")
    add("--links", nargs="+", metavar="FILE", help="your own, for each translation and then REF")
    add("--tokenized", action="store_true", help="the text is tokenised already")
    add("--possible", action="store_true", help="count possible links, such as 1p3, too")
    add("--resamples", type=positive, metavar="N", help="default: 1000")
    add_aligner_options(parser)
