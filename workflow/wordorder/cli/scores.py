"""The commands that score text."""

import argparse

from wordorder.cli.arguments import Commands, add_command, print_scores


def _score(arguments: argparse.Namespace) -> None:
    from wordorder.metrics.scoring import measure, totals
    from wordorder.metrics.texts import read_texts

    output, *references = read_texts(
        [arguments.hypotheses, *arguments.references], arguments.encoding
    )
    (statistics,), signatures = measure([output], references, arguments.language)
    scores = totals(statistics, signatures)
    if not arguments.json:
        scores.pop("sacrebleu_signature", None)
    print_scores(scores, arguments.json, signatures)


def add_commands(commands: Commands) -> None:
    score = add_command(commands, "score", _score, "score text against one or more references")
    score.add_argument("hypotheses", metavar="HYP")
    score.add_argument("references", nargs="+", metavar="REF")
    score.add_argument(
        "--language", metavar="CODE", help="the text is raw: tokenise it, and add sacrebleu"
    )
    score.add_argument("--json", action="store_true", help="print one JSON object")
