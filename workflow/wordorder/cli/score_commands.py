"""The commands that score text."""

import argparse
import json
import os
from collections.abc import Iterable

from wordorder.cli.arguments import Commands, add_command, positive, score_lines
from wordorder.util.job_log import printable


def _score(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.metrics.scoring import measure, totals
    from wordorder.metrics.texts import read_texts

    paths = [arguments.hypotheses, *arguments.references]
    reading = arguments.encoding, arguments.language, arguments.column
    *references, output = read_texts(paths[1:], paths[:1], *reading)
    (statistics,), signatures = measure([output], references, arguments.language)
    scores = totals(statistics, signatures)
    if not arguments.json:
        scores.pop("sacrebleu_signature", None)
    roles = {
        "insertions": f"surplus words in the hypotheses: {printable(output.name)}",
        "deletions": f"missing words of the reference: {printable(', '.join(paths[1:]))}",
    }
    return score_lines(scores, arguments.json, signatures | roles)


def _compare(arguments: argparse.Namespace) -> Iterable[str]:
    # Resampling multiplies small matrices, where more threads only spin.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    from wordorder.api.compare import compare
    from wordorder.cli.comparison_table import as_latex, as_tsv, in_full, over_seeds, overview

    keys: tuple[str, ...] = (
        "language",
        "more_references",
        "baseline",
        "resamples",
        "encoding",
        "metrics",
        "systems",
    )
    keys += ("column",)
    given = {key: value for key in keys if (value := getattr(arguments, key)) is not None}
    rows = compare(*arguments.inputs, **given)
    if arguments.json:
        return [json.dumps(rows)]
    if "results" in rows[0] and not (arguments.format or arguments.metrics or arguments.systems):
        return overview(over_seeds(rows))
    if arguments.format in ("tsv", "latex"):
        return (as_tsv if arguments.format == "tsv" else as_latex)(over_seeds(rows))
    return in_full(over_seeds(rows), markdown=bool(arguments.format))


def add_commands(commands: Commands) -> None:
    score = add_command(commands, "score", _score, "score text against one or more references")
    score.add_argument("hypotheses", metavar="HYP")
    score.add_argument("references", nargs="+", metavar="REF")
    score.add_argument("--json", action="store_true", help="print one JSON object")

    compare = add_command(commands, "compare", _compare, "test systems or studies for differences")
    compare.usage = (
        "%(prog)s REF HYP HYP... [--language CODE] [--reference REF] [options]\n"
        "       %(prog)s RESULTS_DIR RESULTS_DIR... [--baseline SYSTEM] [options]"
    )
    add = compare.add_argument
    add("inputs", nargs="+", metavar="PATH", help="the first HYP or RESULTS_DIR is the baseline")
    further = "a further reference; may be repeated"
    add("--reference", action="append", dest="more_references", metavar="REF", help=further)
    add("--baseline", metavar="SYSTEM", help="of the first folder; default: each system's namesake")
    add("--resamples", type=positive, metavar="N", help="default: 1000")
    for name in "metric", "system":
        add(f"--{name}", nargs="+", action="extend", dest=f"{name}s", help="keep only these")
    form = compare.add_mutually_exclusive_group()
    form.add_argument("--format", choices=["tsv", "latex", "markdown"], help="of every row")
    form.add_argument("--json", action="store_true", help="print a list of rows, seed by seed")

    for add in score.add_argument, compare.add_argument:
        add("--language", metavar="CODE", help="the text is raw: tokenise it, and add sacrebleu")
