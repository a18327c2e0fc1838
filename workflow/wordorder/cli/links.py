"""The commands that work on word alignments."""

import argparse

from wordorder.cli.arguments import Commands, add_command


def _il(arguments: argparse.Namespace) -> None:
    from wordorder.align.il import Policy, source_order
    from wordorder.align.links import check_aligned
    from wordorder.sources.archives import read_text
    from wordorder.util.files import in_step

    names = [arguments.source, arguments.target, arguments.links]
    lines = in_step([read_text(name, arguments.encoding) for name in names], names)
    rows = ((source.split(), target.split(), links) for source, target, links in lines)
    policy = Policy(arguments.key, arguments.attach)
    for _, words, links in check_aligned(rows, arguments.links):
        print(" ".join(words[i] for i in source_order(len(words), links, policy)))


def add_commands(commands: Commands) -> None:
    il = add_command(commands, "il", _il, "print the target's words in the source's order")
    il.add_argument("source", metavar="SRC")
    il.add_argument("target", metavar="TGT")
    il.add_argument("links", metavar="LINKS", help="Pharaoh links, as in 0-2 1-3")
    il.add_argument("--key", choices=["mean", "first"], default="mean", help="of a word's links")
    il.add_argument(
        "--attach", choices=["previous", "next"], default="previous", help="for unlinked words"
    )
