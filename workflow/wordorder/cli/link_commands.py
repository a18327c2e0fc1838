"""The commands that work on word alignments."""

import argparse
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, get_args

from wordorder.cli.arguments import ALIGNER, Commands, add_command, passed_to, positive, score_lines
from wordorder.config.sections import Policy, Study
from wordorder.sources.lines import zip_to_last_text
from wordorder.util.job_log import printable
from wordorder.util.parallel import progress_bar


def _raw_texts(arguments: argparse.Namespace) -> list[Iterator[str]]:
    from wordorder.sources.read import read_sentences

    reads, writes = arguments.languages or [None, None]
    return [
        read_sentences(arguments.source, arguments.encoding, reads, arguments.column),
        read_sentences(arguments.target, arguments.encoding, writes, arguments.column, "output"),
    ]


def _tokenised(
    texts: Iterable[Iterable[str]], arguments: argparse.Namespace
) -> list[Iterator[str]]:
    from wordorder.align.reading import tokenised

    names, codes = [arguments.source, arguments.target], arguments.languages or [None, None]
    return list(map(tokenised, texts, names, codes, [arguments.tokenized] * 2))


def _tokens(line: str) -> list[str]:
    """Split at U+0020 only, as aligners do. Splitting at other spaces would shift the links."""
    return [token for token in unicodedata.normalize("NFC", line).split(" ") if token]


def _align(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.api.aligning import align_rows

    names, options = [arguments.source, arguments.target], passed_to(align_rows, arguments)
    rows = zip_to_last_text(_tokenised(_raw_texts(arguments), arguments), names)
    return align_rows(rows, names, arguments.languages, track=progress_bar, **options)


def _train_aligner(arguments: argparse.Namespace) -> Iterator[str]:
    from wordorder.api.train_aligner import train_aligner

    def track(items: Iterable[Any], task: str, total: int) -> Iterable[Any]:
        print(f"{task}…", file=sys.stderr)
        return progress_bar(items, task, total)

    files = arguments.source, arguments.target, arguments.links, arguments.output
    found = train_aligner(*files, **passed_to(train_aligner, arguments), track=track)
    folder = printable(arguments.output)
    yield (
        f"AER on {found['held_out']:,} held-out pairs: {found['before']:.1f} before training, "
        f"{found['after']:.1f} after."
    )
    if found["helped"]:
        yield f"{folder} has learnt from all {found['pairs']:,} pairs. Use it with --model."
    else:
        yield f"Training did not help, so {folder} holds the aligner that it started from."


def _aer(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.align.quality import score_links

    names = [arguments.gold, arguments.links]
    scores = score_links(names[0], names[1], names, arguments.one_based, arguments.encoding)
    return score_lines(scores, arguments.json, {})


def _il(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.align.il import il_order, sentence_seed
    from wordorder.align.links import check_aligned
    from wordorder.align.reading import check_counting, read_links

    names = [arguments.source, arguments.target, arguments.links]
    streams = [*_raw_texts(arguments), read_links(names[2], names[2], arguments.encoding)]
    *raw, lines = zip(*zip_to_last_text(streams, names), strict=True)
    texts = list(map(list, _tokenised(raw, arguments)))
    for side in 0, 1:
        check_counting(raw[side], texts[side], lines, side, names[side])
    # Tokenised text is printed as it stands.
    words = texts[1] if arguments.languages and not arguments.tokenized else raw[1]
    rows = zip(map(_tokens, texts[0]), map(_tokens, words), lines, strict=True)
    policy, output = Policy(arguments.key, arguments.attach, arguments.ties), []
    for _, target, links in check_aligned(rows, arguments.links):
        order = il_order(target, links, policy, sentence_seed(arguments.seed, target))
        output.append(" ".join(target[i] for i in order))
    return output  # Nothing is printed before every line has been checked.


def add_commands(commands: Commands) -> None:
    shared = "--column --tokenized"
    align = add_command(commands, "align", _align, "print word links", f"{shared} {ALIGNER}")
    il = add_command(commands, "il", _il, "print the target's words in the source's order", shared)
    for add in align, il:
        add("source", metavar="SRC")
        add("target", metavar="TGT")
        add("--languages", nargs=2, metavar="CODE", help="tokenise the text, unless --tokenized")
    align("--stem", metavar="N", type=positive, help="align on each word's first N characters")
    il("links", metavar="LINKS", help="Pharaoh links, as in 0-2 1-3")
    helps = {"key": "of a word's links", "attach": "for unlinked words", "ties": "of linked words"}
    for key, kind in Policy.__annotations__.items():
        il(f"--{key}", choices=get_args(kind), default=getattr(Policy, key), help=helps[key])
    il("--seed", metavar="N", type=int, default=Study.data_seed, help="as a study's data_seed")

    summary, shared = "teach the aligner your own human links", "--column --checkpoint --device"
    add = add_command(commands, "train-aligner", _train_aligner, summary, shared)
    add("source", metavar="SRC", help="tokenised, as the links count it")
    add("target", metavar="TGT")
    add("links", metavar="LINKS", help="0-2 is sure, 1p3 or 1?3 possible")
    add("--output", metavar="DIR", required=True, help="the new model folder")
    add("--one-based", action="store_true", help="LINKS counts positions from 1")
    add("--languages", nargs=2, metavar="CODE", help="for an encoder that marks languages")

    add = add_command(commands, "aer", _aer, "score word links against human ones", "--json")
    add("gold", metavar="GOLD", help="human links: 0-2 is sure, 1p3 or 1?3 possible")
    add("links", metavar="LINKS", help="Pharaoh links, counted from 0")
    add("--one-based", action="store_true", help="GOLD counts positions from 1")
