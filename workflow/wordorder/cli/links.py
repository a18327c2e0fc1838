"""The commands that work on word alignments."""

import argparse
import unicodedata
from collections.abc import Iterator

from wordorder.cli.arguments import Commands, add_command


def _read(path: str, encoding: str | None) -> Iterator[str]:
    from wordorder.sources.archives import open_documents
    from wordorder.sources.lines import decode_lines

    with open_documents(path) as (document,), document.open() as stream:
        yield from decode_lines(stream, document.name, encoding)


def _tokens(line: str) -> list[str]:
    """Cut at U+0020 alone, as aligners do: a cut at any other space would shift the links."""
    return [token for token in unicodedata.normalize("NFC", line).split(" ") if token]


def _il(arguments: argparse.Namespace) -> None:
    from wordorder.align.il import Policy, source_order
    from wordorder.align.links import check_aligned
    from wordorder.sources.together import in_step_to_last_text

    names = [arguments.source, arguments.target, arguments.links]
    lines = in_step_to_last_text([_read(name, arguments.encoding) for name in names], names)
    rows = ((_tokens(source), _tokens(target), links) for source, target, links in lines)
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
