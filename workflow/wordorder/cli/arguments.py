"""What the commands share: how they are declared, and how they lay scores out.

A command's action gives the lines to print.
"""

import argparse
import inspect
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from wordorder.sources.lines import decode_lines
from wordorder.util.parallel import LINES_AT_ONCE, chunked

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)


def add_command(
    commands: Commands,
    name: str,
    action: Callable[[argparse.Namespace], Iterable[str] | None],
    summary: str,
    aliases: Sequence[str] = (),
    reads_files: bool = True,
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary, aliases=aliases)
    parser.add_argument("--encoding", help="of the input, if it is not UTF-8")
    if reads_files:
        parser.add_argument("--column", metavar="NAME", help="of a table or JSON Lines, if need be")
    parser.set_defaults(action=action)
    return parser


def given_to(function: Callable[..., object], arguments: argparse.Namespace) -> dict[str, Any]:
    """Pick the options that a Python twin takes by keyword, and that the user has set."""
    parameters = inspect.signature(function).parameters.values()
    names = {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}
    return {k: value for k, value in vars(arguments).items() if k in names and value is not None}


def add_device(*parsers: argparse.ArgumentParser) -> None:
    for parser in parsers:
        parser.add_argument("--device", help="cpu, cuda or cuda:N; default: a GPU if there is one")


def add_trust(*parsers: argparse.ArgumentParser) -> None:
    for parser in parsers:
        parser.add_argument("--trust-code", action="store_true", help="run the folder's own Python")


def standard_input(
    apply: Callable[[list[str]], Iterable[str]], encoding: str | None
) -> Iterator[str]:
    """Apply a function to the lines, many at a time unless they are being typed."""
    lines = decode_lines(sys.stdin.buffer, "standard input", encoding)
    for chunk in chunked(lines, 1 if sys.stdin.isatty() else LINES_AT_ONCE):
        yield "\n".join(apply(chunk))


def score_lines(
    scores: Mapping[str, Any], as_json: bool, notes: Mapping[str, str]
) -> Iterator[str]:
    if as_json:
        yield json.dumps(scores)
        return
    for name, value in scores.items():
        decimals = 0 if isinstance(value, int) else 4 if name == "ribes" else 2
        yield f"{name:<14}{value:>9.{decimals}f}  {notes.get(name, '')}".rstrip()
