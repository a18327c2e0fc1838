"""`wordorder analyse` and `wordorder filter`."""

import argparse
import json
import shutil
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordorder.cli.arguments import ALIGNER, Commands, add_command, passed_to
from wordorder.util.job_log import printable
from wordorder.util.parallel import progress_bar

if TYPE_CHECKING:
    from wordorder.api.analyse import Analysis


def _cell(cell: Any) -> str:
    from wordorder.report.results import MARKS

    if not cell:
        return ""
    interval = f"{MARKS.get(cell.remark, '')}\n{cell.low}–{cell.high}" if cell.low else ""
    return cell.text + interval


def _summary(result: "Analysis") -> Iterator[str]:
    from tabulate import tabulate

    from wordorder.report.analysis import analysis_table, as_rows, short_names, swaps_table
    from wordorder.report.render import note, note_lines

    systems = result.measured.statistics
    names = {system: printable(name) for system, name in short_names(systems).items()}
    scores, tests = as_rows(result.scores, names), as_rows(result.tests, names)
    width, groups = min(shutil.get_terminal_size().columns, 100), {"": (scores, tests)}
    wrap = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False).fill
    origin = printable(result.measured.linked.signature)
    yield f"{scores.size:,} sentences, with links from {origin}\n"
    for table in analysis_table(groups, map(printable, result.remarks)), swaps_table(groups):
        if cells := [[_cell(row.get(name)) for name in table.columns] for row in table.rows]:
            yield tabulate(cells, table.columns, disable_numparse=True)
            yield f"\n{wrap(table.footnote)}\n"
    yield from map(wrap, [*note_lines("findings", scores, tests), "", note("literalness")])


def _analyse(arguments: argparse.Namespace) -> Iterator[str]:
    from wordorder.api.analyse import analyse

    options = passed_to(analyse, arguments)
    rows = analyse(arguments.source, *arguments.translations, track=progress_bar, **options)
    yield from [json.dumps(rows)] if arguments.json else _summary(rows)
    if arguments.output and not arguments.json:
        yield f"\nReport: {printable(str(Path(arguments.output, 'report.html')))}"


def _filter(arguments: argparse.Namespace) -> Iterator[str]:
    from wordorder.api.filter import filter_pairs

    options = passed_to(filter_pairs, arguments)
    found = filter_pairs(arguments.source, arguments.target, track=progress_bar, **options)
    yield f"{'':6}{'pairs':>12}{arguments.by:>16}{'mean length':>14}"
    for when in "before", "after":
        yield "{0:6}{pairs:12,}{value:16.2f}{length:14.1f}".format(when, **found[when])
    yield f"Left out first, as badly linked, blank or untranslated: {found['badly_linked']:,}."
    yield printable(f"Wrote {' and '.join(found['files'])}.")


def add_commands(commands: Commands) -> None:
    options = f"--column --tokenized {ALIGNER}"
    summary, more = "measure how translations order their words", f"{options} --json --resamples"
    add = add_command(commands, "analyse analyze", _analyse, summary, more)
    add("source", metavar="SRC", help="as CoNLL-U, it also shows which constructions move")
    add("translations", metavar="TRANSLATION", nargs="*", help="the first is the baseline")
    add("--languages", nargs=2, metavar="CODE", help="of SRC, and of the translations")
    add("--reference", metavar="REF", help="adds it as a row, and lrscore")
    add("--output", metavar="DIR", help="also write a page, tables and the links")
    add("--links", nargs="+", metavar="FILE", help="your own, for each translation and then REF")
    add("--possible", action="store_true", help="count possible links, such as 1p3, too")

    add = add_command(commands, "filter", _filter, "keep a corpus's most monotonic pairs", options)
    add("source", metavar="SRC")
    add("target", metavar="TGT")
    add("--languages", nargs=2, metavar="CODE", required=True)
    add("--keep", type=float, metavar="SHARE", required=True, help="of the pairs, such as 0.3")
    add("--output", metavar="PREFIX", required=True, help="writes PREFIX.CODE for each language")
    add("--by", metavar="METRIC", default="crossings", help="one of analyse's; default: crossings")
    add("--reverse", action="store_true", help="keep the least monotonic pairs")
    add("--links", metavar="FILE", help="your own, in place of an aligner's")
