"""What the commands share: how they are declared, and how they lay scores out.

A command's action gives the lines to print.
"""

import argparse
import inspect
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from wordorder.config.sections import MAX_CPU_PAIRS, Alignment
from wordorder.sources.lines import decode_lines
from wordorder.util.parallel import LINES_AT_ONCE, chunked

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Action = Callable[[argparse.Namespace], Iterable[str] | None]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)


_FLAG = {"action": "store_true"}
OPTIONS: dict[str, dict[str, Any]] = {
    "--column": {"metavar": "NAME", "help": "of a table or JSON Lines, if need be"},
    "--json": _FLAG | {"help": "print JSON"},
    "--tokenized": _FLAG | {"help": "the text is tokenised already"},
    "--resamples": {"metavar": "N", "type": positive, "help": "default: 1000"},
    "--device": {"help": "cpu, cuda or cuda:N; default: a GPU if there is one"},
    "--trust-code": _FLAG | {"help": "run the folder's own Python"},
    "--checkpoint": {
        "metavar": "NAME",
        "help": f"an encoder's name on the hub, or a folder; default: {Alignment.checkpoint}",
    },
    "--model": {
        "metavar": "NAME",
        "help": "pretrained, eflomal, fast_align, a folder from train-aligner, or your own's path; "
        f"default: pretrained up to {MAX_CPU_PAIRS:,} lines or on a GPU, else eflomal",
    },
    "--layer": {"metavar": "N", "type": positive, "help": "link by this layer alone, with no head"},
    "--threshold": {"metavar": "P", "type": float, "help": "higher gives fewer and surer links"},
    "--precision": {"choices": ["fp32", "bf16", "int8"], "help": "default: the fastest"},
}
"""The options that several commands have."""
ALIGNER = "--model --checkpoint --layer --threshold --precision --device --trust-code"


def add_command(
    commands: Commands, names: str, action: Action, summary: str, options: str = ""
) -> Callable[..., object]:
    """Add a command under its `names`, with some of `OPTIONS`, and return its `add_argument`."""
    name, *aliases = names.split()
    parser = commands.add_parser(name, help=summary, description=summary, aliases=aliases)
    parser.add_argument("--encoding", help="of the input, if it is not UTF-8")
    for option in options.split():
        parser.add_argument(option, **OPTIONS[option])
    parser.set_defaults(action=action)
    return parser.add_argument


def passed_to(function: Callable[..., object], arguments: argparse.Namespace) -> dict[str, Any]:
    """Pick the options that the user has set, and that `function` takes by keyword."""
    parameters = inspect.signature(function).parameters.values()
    names = {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}
    if any(each.kind is each.VAR_KEYWORD for each in parameters):  # the aligner's options
        names |= {option[2:].replace("-", "_") for option in ALIGNER.split()}
    return {k: value for k, value in vars(arguments).items() if k in names and value is not None}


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
