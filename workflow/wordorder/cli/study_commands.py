"""The commands that set a study up and run it."""

import argparse
from collections.abc import Iterable

from wordorder.cli.arguments import Commands, add_command
from wordorder.errors import UserError


def _init(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.cli.init import write_study

    files, codes = arguments.files, arguments.languages
    if codes and not files:  # They follow --languages, which has taken them too.
        files, codes = codes[len(codes) // 2 :], codes[: len(codes) // 2]
    elif codes and len(codes) == 3 and len(files) == 1:  # SRC --languages A B TGT
        files, codes = [*files, codes[2]], codes[:2]
    if not 1 <= len(files) <= 2:
        raise UserError("Give two line-aligned files, or one for a probing study.")
    return [write_study(files, arguments.output, codes, arguments.encoding, arguments.column)]


def add_commands(commands: Commands) -> None:
    commands.add_parser("run", help="run the workflow here; takes Snakemake's arguments")

    add = add_command(commands, "init", _init, "write a study's config for your text", "--column")
    add("files", nargs="*", metavar="FILE", help="two sides, or one text to probe")
    add("--languages", nargs="+", metavar="CODE", help="default: by the files' names")
    add("--output", default="study.yaml", metavar="FILE", help="default: study.yaml")
