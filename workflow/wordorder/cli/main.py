"""The `wordorder` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import logging
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import TextIO

from wordorder import __version__
from wordorder.cli import (
    analysis_command,
    link_commands,
    model_commands,
    study_commands,
    text_commands,
)
from wordorder.components import component_tracebacks, trusting
from wordorder.errors import UserError
from wordorder.util.parallel import limit_openmp_spin


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wordorder", description="Research on word order in machine translation."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.set_defaults(trust_code=False)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for group in study_commands, analysis_command, link_commands, model_commands, text_commands:
        group.add_commands(commands)
    return parser


def _results_only() -> TextIO:
    """Reserve standard output for results, and send all other printing to standard error."""
    results = open(os.dup(1), "w", encoding="utf-8")  # noqa: SIM115
    os.dup2(2, 1)
    return results


def main(argv: Sequence[str] | None = None) -> int:
    as_program, argv = argv is None, list(sys.argv[1:] if argv is None else argv)
    logging.basicConfig(format="wordorder: %(message)s")
    results = sys.stdout
    try:
        # argparse cannot pass on options that it does not know in their order.
        if argv[:1] == ["run"]:
            from wordorder.runner.run import run

            return run(argv[1:])
        arguments = _parser().parse_args(argv)
        limit_openmp_spin()
        results = _results_only() if as_program else results
        with redirect_stdout(sys.stderr), component_tracebacks(), trusting(arguments.trust_code):
            for text in arguments.action(arguments) or ():
                print(text, file=results, flush=True)
    except BrokenPipeError:
        # The pipe's reader, such as `head`, has closed it. Avoid a second error on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), results.fileno())
        return 128 + signal.SIGPIPE
    except (UserError, OSError) as error:
        print(f"wordorder: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0
