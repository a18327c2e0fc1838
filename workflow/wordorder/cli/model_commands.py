"""The commands that apply a trained model to standard input, line for line."""

import argparse
from collections.abc import Iterable

from wordorder.api.loading import open_model, open_orderer
from wordorder.cli.arguments import (
    Commands,
    add_command,
    add_device,
    add_trust,
    positive,
    standard_input,
)
from wordorder.errors import UserError
from wordorder.util.parallel import available_cores


def _translate(arguments: argparse.Namespace) -> Iterable[str]:
    model = open_model(arguments.model, "translate", arguments.device, available_cores())

    def translate(lines: list[str]) -> list[str]:
        detokenize = not arguments.keep_tokens
        return model.translate(lines, tokenized=arguments.tokenized, detokenize=detokenize)

    return standard_input(translate, arguments.encoding)


def _reorder(arguments: argparse.Namespace) -> Iterable[str]:
    if arguments.order and arguments.unconstrained:
        raise UserError("An unconstrained output is no permutation, so it has no --order.")
    lm = arguments.lm, arguments.lm_weight, arguments.language
    model, beam = open_orderer(arguments.model, *lm, arguments.device), arguments.beam

    def reorder(lines: list[str]) -> list[str]:
        sentences = model.words(lines, raw=arguments.raw)
        if arguments.order:
            return [" ".join(map(str, order)) for order in model.orders(sentences, beam)]
        reordered = model.reorder_words(sentences, beam, not arguments.unconstrained)
        return list(map(" ".join, reordered))

    return standard_input(reorder, arguments.encoding)


def _detect(arguments: argparse.Namespace) -> Iterable[str]:
    model = open_model(arguments.model, "wrd detect", arguments.device)

    def detect(lines: list[str]) -> Iterable[str]:
        sentences = model.words(lines, tokenized=arguments.tokenized)
        for words, guess in zip(sentences, model.guesses(sentences), strict=True):
            sure = f"\t{guess.confidence:.4f}" if guess and arguments.confidence else ""
            shown = "\t" + " ".join(words) if arguments.show_tokens else ""
            yield f"{guess.move}{sure}{shown}" if guess else ""

    return standard_input(detect, arguments.encoding)


def add_commands(commands: Commands) -> None:
    translate = add_command(
        commands, "translate", _translate, "translate standard input", reads_files=False
    )
    add = translate.add_argument
    add("model", metavar="MODEL_DIR")
    add("--tokenized", action="store_true", help="the input is tokenised")
    add("--keep-tokens", action="store_true", help="do not detruecase and detokenise the output")

    reorder = add_command(
        commands, "reorder", _reorder, "reorder each line of standard input", reads_files=False
    )
    add = reorder.add_argument
    add("model", metavar="MODEL_DIR", nargs="?")
    add("--lm", metavar="CHECKPOINT", help="a causal language model to search with")
    add("--lm-weight", type=float, metavar="W", help="default: the folder's, or 0.3")
    add("--language", metavar="CODE", default="en", help="with --lm alone; default: en")
    form = reorder.add_mutually_exclusive_group()
    form.add_argument("--raw", action="store_true", help="tokenise and truecase first")
    form.add_argument("--tokenized", action="store_true", help="the input is tokenised (default)")
    add("--order", action="store_true", help="print positions, counted from 0")
    add("--beam", type=positive, metavar="N", help="default: the study's")
    add("--unconstrained", action="store_true", help="let a transformer drop and invent words")
    add_device(translate, reorder)
    add_trust(translate, reorder)


def add_detect(actions: Commands) -> None:
    detect = add_command(
        actions, "detect", _detect, "print 'I O' for each line of standard input", reads_files=False
    )
    add = detect.add_argument
    add("model", metavar="MODEL_DIR")
    add("--tokenized", action="store_true", help="the input is tokenised")
    add("--confidence", action="store_true", help="add a tab, and the answer's probability")
    add("--show-tokens", action="store_true", help="add a tab, and the tokens that are counted")
    add_device(detect)
    add_trust(detect)
