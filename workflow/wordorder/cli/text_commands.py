"""The commands that turn raw text into tokens, and back."""

import argparse
from collections.abc import Iterable
from functools import partial

from wordorder.cli.arguments import Commands, add_command, standard_input


def _tokenize(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.text.standalone import tokeniser

    return standard_input(partial(map, tokeniser(arguments.language)), arguments.encoding)


def _detokenize(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.sources.read import read_sentences
    from wordorder.text.standalone import detokeniser

    code, encoding = arguments.language, arguments.encoding
    like = (
        read_sentences(arguments.like, encoding, code, arguments.column) if arguments.like else None
    )
    return standard_input(partial(map, detokeniser(code, like)), encoding)


def add_commands(commands: Commands) -> None:
    there = add_command(
        commands,
        "tokenize",
        _tokenize,
        "cut standard input into a study's tokens",
        reads_files=False,
    )
    back = add_command(commands, "detokenize", _detokenize, "join such tokens into sentences")
    for parser in there, back:
        parser.add_argument("--language", metavar="CODE", required=True)
    back.add_argument("--like", metavar="FILE", help="raw text whose habits to follow")
