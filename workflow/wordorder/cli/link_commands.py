"""The commands that work on word alignments."""

import argparse
import unicodedata
from collections.abc import Iterable, Iterator

from wordorder.cli.arguments import Commands, add_command, add_device, positive, score_lines
from wordorder.config.sections import Alignment, Policy, Study
from wordorder.sources.together import in_step_to_last_text


def _texts(arguments: argparse.Namespace) -> list[Iterator[str]]:
    """Stream the source and the target, tokenised."""
    from wordorder.align.standalone import tokenised
    from wordorder.sources.read import read_sentences

    names, codes = [arguments.source, arguments.target], arguments.languages or [None, None]
    texts = []
    for name, code in zip(names, codes, strict=True):
        lines = read_sentences(name, arguments.encoding, code)
        texts.append(tokenised(lines, name, None if arguments.tokenized else code))
    return texts


def _tokens(line: str) -> list[str]:
    """Cut at U+0020 alone, as aligners do: a cut at any other space would shift the links."""
    return [token for token in unicodedata.normalize("NFC", line).split(" ") if token]


def _align(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.align.standalone import align_rows
    from wordorder.util.parallel import available_cores

    names = [arguments.source, arguments.target]
    settings = Alignment(
        arguments.model,
        arguments.stem,
        checkpoint=arguments.checkpoint,
        layer=arguments.layer,
        add_agreed=arguments.add_agreed,
        device=arguments.device,
    )
    rows = in_step_to_last_text(_texts(arguments), names)
    return align_rows(rows, names, settings, available_cores(), arguments.languages)


def _aer(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.align.quality import score_links
    from wordorder.sources.archives import read_as_given

    names = [arguments.gold, arguments.links]
    gold, links = (read_as_given(name, arguments.encoding) for name in names)
    return score_lines(score_links(gold, links, names, arguments.one_based), arguments.json, {})


def _il(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.align.il import sentence_seed, source_order
    from wordorder.align.links import check_aligned
    from wordorder.sources.archives import read_as_given

    names = [arguments.source, arguments.target, arguments.links]
    streams = [*_texts(arguments), read_as_given(arguments.links, arguments.encoding)]
    lines = in_step_to_last_text(streams, names)
    rows = ((_tokens(source), _tokens(target), links) for source, target, links in lines)
    policy = Policy(arguments.key, arguments.attach, arguments.ties)
    output = []  # Nothing is printed before every line has been checked.
    for _, words, links in check_aligned(rows, arguments.links):
        order = source_order(len(words), links, policy, sentence_seed(arguments.seed, words))
        output.append(" ".join(words[i] for i in order))
    return output


def add_aligner_options(parser: argparse.ArgumentParser, usual: str) -> None:
    add = parser.add_argument
    models = "fast_align, eflomal, pretrained, or the path of your own; default: %(default)s"
    add("--model", metavar="NAME", default=usual, help=models)
    checkpoint = "for pretrained: a name on the hub, or a folder; default: %(default)s"
    add("--checkpoint", metavar="NAME", default=Alignment.checkpoint, help=checkpoint)
    add("--layer", metavar="N", type=positive, help="for pretrained; default: two thirds up")
    add_device(parser)


def add_commands(commands: Commands) -> None:
    align = add_command(commands, "align", _align, "print the word links of two files")
    il = add_command(commands, "il", _il, "print the target's words in the source's order")
    for parser in align, il:
        add = parser.add_argument
        add("source", metavar="SRC")
        add("target", metavar="TGT")
        add("--languages", nargs=2, metavar="CODE", help="the text is raw: tokenise it")
        add("--tokenized", action="store_true", help="it is not, despite --languages")

    add_aligner_options(align, Alignment.model)
    add = align.add_argument
    add("--stem", metavar="N", type=positive, help="align on each word's first N characters")
    add("--add-agreed", action="store_true", help="add the links of both of eflomal's directions")

    add = il.add_argument
    add("links", metavar="LINKS", help="Pharaoh links, as in 0-2 1-3")
    helps = {"key": "of a word's links", "attach": "for unlinked words", "ties": "of linked words"}
    for name, choices in Policy.choices().items():
        add(f"--{name}", choices=choices, default=getattr(Policy, name), help=helps[name])
    add("--seed", metavar="N", type=int, default=Study.data_seed, help="as a study's data_seed")

    aer = add_command(commands, "aer", _aer, "score word links against human ones")
    aer.add_argument("gold", metavar="GOLD", help="human links: 0-2 is sure, 1p3 or 1?3 possible")
    aer.add_argument("links", metavar="LINKS", help="Pharaoh links, counted from 0")
    aer.add_argument("--one-based", action="store_true", help="GOLD counts positions from 1")
    aer.add_argument("--json", action="store_true", help="print one JSON object")
