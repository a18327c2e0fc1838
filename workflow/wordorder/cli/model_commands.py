"""The commands that apply a trained model, and those of word reordering detection (`wrd`)."""

import argparse
from collections.abc import Iterable

from wordorder.api.loading import open_model, open_orderer
from wordorder.cli.arguments import Commands, add_command, positive, score_lines, standard_input
from wordorder.errors import UserError
from wordorder.util.files import refuse_to_overwrite
from wordorder.util.parallel import available_cores


def _translate(arguments: argparse.Namespace) -> Iterable[str]:
    model = open_model(arguments.model, "translate", arguments.device, workers=available_cores())
    options = {"tokenized": arguments.tokenized, "detokenize": not arguments.keep_tokens}
    return standard_input(lambda lines: model.translate(lines, **options), arguments.encoding)


def _reorder(arguments: argparse.Namespace) -> Iterable[str]:
    if arguments.order and arguments.unconstrained:
        raise UserError("An unconstrained output is no permutation, so it has no --order.")
    if arguments.raw and arguments.tokenized:
        raise UserError("The text is either --raw or --tokenized. Give only one of the two.")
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


def _wrd_sample(arguments: argparse.Namespace) -> None:
    from wordorder.probe.moves import sample
    from wordorder.sources.read import read_sentences
    from wordorder.text.normalise import normalise

    # Kept in memory, since the text is read twice and may come from a pipe.
    given = read_sentences(arguments.text, arguments.encoding, None, arguments.column)
    lines = list(map(normalise, given))
    files = [arguments.text, f"{arguments.prefix}.x", f"{arguments.prefix}.y"]
    refuse_to_overwrite(*files[1:])
    settings = {key: getattr(arguments, key) for key in ("count", "max_tokens", "seed")}
    sample(lambda: map(str.split, lines), *files, **settings)


def _wrd_score(arguments: argparse.Namespace) -> Iterable[str]:
    from wordorder.probe.moves import read_instances
    from wordorder.probe.summary import accuracy
    from wordorder.sources.archives import read_text
    from wordorder.sources.lines import zip_to_last_text

    # Each is read once, since it may be a pipe.
    names = list(dict.fromkeys([arguments.x, arguments.gold, arguments.predicted]))
    streams = [read_text(name, arguments.encoding) for name in names]
    rows = list(zip_to_last_text(streams, names))

    def read(name: object) -> list[str]:
        return [row[names.index(name)] for row in rows]

    instances = list(read_instances(arguments.x, arguments.gold, read))
    if not instances:
        raise UserError(f"{arguments.x} is empty, so there is nothing to score.")
    predicted = read_instances(arguments.x, arguments.predicted, read, gold=False)
    return score_lines(accuracy(instances, (move for _, move in predicted)), arguments.json, {})


def add_commands(commands: Commands) -> None:
    shared = "--tokenized --device --trust-code"
    add = add_command(commands, "translate", _translate, "translate standard input", shared)
    add("model", metavar="MODEL_DIR")
    add("--keep-tokens", action="store_true", help="do not detruecase and detokenise the output")

    add = add_command(commands, "reorder", _reorder, "reorder each line of standard input", shared)
    add("model", metavar="MODEL_DIR", nargs="?")
    add("--lm", metavar="CHECKPOINT", help="a causal language model to search with")
    add("--lm-weight", type=float, metavar="W", help="default: the folder's, or 0.3")
    add("--language", metavar="CODE", default="en", help="with --lm alone; default: en")
    add("--raw", action="store_true", help="tokenise and truecase first; default: --tokenized")
    add("--order", action="store_true", help="print positions, counted from 0")
    add("--beam", type=positive, metavar="N", help="default: the study's")
    add("--unconstrained", action="store_true", help="let a transformer drop and invent words")

    group = commands.add_parser("wrd", help="word reordering detection: sample, detect, or score")
    wrd = group.add_subparsers(required=True, metavar="ACTION")
    add = add_command(wrd, "sample", _wrd_sample, "move a token in each tokenised line", "--column")
    add("text", metavar="TEXT")
    add("prefix", metavar="OUT_PREFIX", help="of the .x (text) and .y (labels)")
    add("--count", type=positive, metavar="N", help="default: one a sentence")
    add("--max-tokens", type=positive, default=80, metavar="N", help="default: 80")
    add("--seed", type=int, default=1, metavar="N", help="default: 1")

    add = add_command(wrd, "detect", _detect, "print 'I O' for each line of standard input", shared)
    add("model", metavar="MODEL_DIR")
    add("--confidence", action="store_true", help="add a tab, and the answer's probability")
    add("--show-tokens", action="store_true", help="add a tab, and the tokens that are counted")

    add = add_command(wrd, "score", _wrd_score, "score predicted labels", "--json")
    add("x", metavar="X", help="the changed sentences")
    add("gold", metavar="GOLD")
    add("predicted", metavar="PREDICTED")
