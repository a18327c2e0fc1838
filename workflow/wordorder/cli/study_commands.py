"""The commands that set a study up and run it."""

import argparse
from collections.abc import Iterable

from wordorder.cli.arguments import Commands, add_command


def _init(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.cli.init import write_study

    files = [arguments.source, arguments.target]
    return [write_study(files, arguments.output, arguments.languages, arguments.encoding)]


def add_commands(commands: Commands) -> None:
    commands.add_parser("run", help="run the workflow here; takes Snakemake's arguments")

    init = add_command(commands, "init", _init, "write a study's config for two line-aligned files")
    init.add_argument("source", metavar="SRC")
    init.add_argument("target", metavar="TGT")
    init.add_argument("--languages", nargs=2, metavar="CODE", help="default: from the files' names")
    init.add_argument("--output", default="study.yaml", metavar="FILE", help="default: study.yaml")
