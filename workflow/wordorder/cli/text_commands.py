"""The commands that tokenise, detokenise and score text."""

import argparse
import json
import os
from collections.abc import Iterable
from functools import partial

from wordorder.cli.arguments import Commands, add_command, passed_to, score_lines, standard_input
from wordorder.util.job_log import printable


def _tokenize(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.text.pipeline import tokeniser

    return standard_input(partial(map, tokeniser(arguments.language)), arguments.encoding)


def _detokenize(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.sources.read import read_sentences
    from wordorder.text.pipeline import detokeniser

    code, encoding = arguments.language, arguments.encoding
    like = arguments.like and read_sentences(arguments.like, encoding, code, arguments.column)
    return standard_input(partial(map, detokeniser(code, like)), encoding)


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

    rows = compare(*arguments.inputs, **passed_to(compare, arguments))
    if arguments.json:
        return [json.dumps(rows)]
    if "results" in rows[0] and not (arguments.format or arguments.metrics or arguments.systems):
        return overview(over_seeds(rows))
    if arguments.format in ("tsv", "latex"):
        return (as_tsv if arguments.format == "tsv" else as_latex)(over_seeds(rows))
    return in_full(over_seeds(rows), markdown=bool(arguments.format))


def add_commands(commands: Commands) -> None:
    there = add_command(commands, "tokenize", _tokenize, "cut standard input into a study's tokens")
    back = add_command(commands, "detokenize", _detokenize, "join such tokens again", "--column")
    for add in there, back:
        add("--language", metavar="CODE", required=True)
    back("--like", metavar="FILE", help="raw text whose conventions to follow")

    shared = "--column --json"
    score = add_command(commands, "score", _score, "score text against references", shared)
    score("hypotheses", metavar="HYP")
    score("references", nargs="+", metavar="REF")

    summary = "test systems or studies for differences"
    add = add_command(commands, "compare", _compare, summary, f"{shared} --resamples")
    inputs = "REF HYP HYP..., or results folders; the first HYP or folder is the baseline"
    add("inputs", nargs="+", metavar="PATH", help=inputs)
    further = "a further reference; may be repeated"
    add("--reference", action="append", dest="more_references", metavar="REF", help=further)
    add("--baseline", metavar="SYSTEM", help="of the first folder; default: each system's namesake")
    for name in "metric", "system":
        add(f"--{name}", nargs="+", action="extend", dest=f"{name}s", help="keep only these")
    add("--format", choices=["tsv", "latex", "markdown"], help="of every row, unless --json")
    for each in score, add:
        each("--language", metavar="CODE", help="the text is raw: tokenise it, and add sacrebleu")
