"""The commands that tokenise, detokenise and score text."""

import argparse
import json
import os
from collections.abc import Iterable
from functools import partial

from wordorder.cli.arguments import (
    Commands,
    add_command,
    given_to,
    positive,
    score_lines,
    standard_input,
)
from wordorder.util.job_log import printable


def _tokenize(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.text.pipeline import tokeniser

    return standard_input(partial(map, tokeniser(arguments.language)), arguments.encoding)


def _detokenize(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.sources.read import read_sentences
    from wordorder.text.pipeline import detokeniser

    code, encoding = arguments.language, arguments.encoding
    like = (
        read_sentences(arguments.like, encoding, code, arguments.column) if arguments.like else None
    )
    return standard_input(partial(map, detokeniser(code, like)), encoding)


def add_commands(commands: Commands) -> None:
    there = add_command(
        commands,
        "tokenize",
        _tokenize,
        "cut standard input into a study's tokens",
        reads_files=False,
    )
    back = add_command(commands, "detokenize", _detokenize, "join such tokens into sentences")
    for parser in there, back:
        parser.add_argument("--language", metavar="CODE", required=True)
    back.add_argument("--like", metavar="FILE", help="raw text whose conventions to follow")
    add_score_commands(commands)


def _score(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.metrics.scoring import measure, read_texts, totals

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

    rows = compare(*arguments.inputs, **given_to(compare, arguments))
    if arguments.json:
        return [json.dumps(rows)]
    if "results" in rows[0] and not (arguments.format or arguments.metrics or arguments.systems):
        return overview(over_seeds(rows))
    if arguments.format in ("tsv", "latex"):
        return (as_tsv if arguments.format == "tsv" else as_latex)(over_seeds(rows))
    return in_full(over_seeds(rows), markdown=bool(arguments.format))


def add_score_commands(commands: Commands) -> None:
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
