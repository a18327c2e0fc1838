"""The commands that apply a trained model to standard input."""

import argparse
import sys

from wordorder.cli.arguments import Commands, add_command, positive


def _reorder(arguments: argparse.Namespace) -> None:
    from wordorder.reorder.prediction import LINES_AT_ONCE
    from wordorder.reorder.reorderer import load
    from wordorder.sources.lines import decode_lines
    from wordorder.util.parallel import chunked

    reorderer = load(arguments.model)
    lines = decode_lines(sys.stdin.buffer, "standard input", arguments.encoding)
    for chunk in chunked(lines, 1 if sys.stdin.isatty() else LINES_AT_ONCE):
        reordered = reorderer.reorder(
            chunk, raw=arguments.raw, beam=arguments.beam, constrained=not arguments.unconstrained
        )
        print(*reordered, sep="\n", flush=True)


def add_commands(commands: Commands) -> None:
    reorder = add_command(commands, "reorder", _reorder, "reorder each line of standard input")
    reorder.add_argument("model", metavar="MODEL_DIR")
    reorder.add_argument("--raw", action="store_true", help="tokenise and truecase first")
    reorder.add_argument("--beam", type=positive, metavar="N", help="default: 8 (pointer) or 5")
    reorder.add_argument(
        "--unconstrained", action="store_true", help="let a transformer drop and invent words"
    )


def add_detect(actions: Commands) -> None:
    """Add the actions of `wrd` that take a model."""
