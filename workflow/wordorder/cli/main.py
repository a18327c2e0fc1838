"""The `wordorder` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence

from wordorder import __version__
from wordorder.cli import (
    link_commands,
    model_commands,
    score_commands,
    study_commands,
    wrd_commands,
)
from wordorder.errors import UserError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wordorder", description="Research on word order in machine translation."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for group in study_commands, model_commands, score_commands, link_commands, wrd_commands:
        group.add_commands(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    logging.basicConfig(format="wordorder: %(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        # argparse cannot pass on options that it does not know in their order.
        if argv[:1] == ["run"]:
            from wordorder.cli.run import run

            return run(argv[1:])
        arguments = _parser().parse_args(argv)
        arguments.action(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (UserError, OSError) as error:
        print(f"wordorder: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0
