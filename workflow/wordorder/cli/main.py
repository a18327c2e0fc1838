"""The `wordorder` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import io
import json
import logging
import os
import signal
import sys
from collections.abc import Callable, Mapping, Sequence

from wordorder import __version__
from wordorder.errors import UserError


def _init(arguments: argparse.Namespace) -> None:
    from wordorder.cli.init import write_study

    files = [arguments.source, arguments.target]
    print(write_study(files, arguments.output, arguments.languages, arguments.encoding))


def _score(arguments: argparse.Namespace) -> None:
    from wordorder.metrics.scoring import score, signatures
    from wordorder.sources.archives import read_text
    from wordorder.util.files import in_step

    names = [arguments.hypotheses, arguments.references]
    pairs = list(in_step([read_text(name, arguments.encoding) for name in names], names))
    if not pairs:
        raise UserError(f"{names[0]} and {names[1]} are empty, so there is nothing to score.")
    hypotheses, references = zip(*pairs, strict=True)
    _print_scores(score(hypotheses, references), arguments.json, signatures())


def _print_scores(scores: Mapping[str, float], as_json: bool, notes: Mapping[str, str]) -> None:
    if as_json:
        print(json.dumps(scores))
        return
    for name, value in scores.items():
        decimals = 0 if isinstance(value, int) else 4 if name == "ribes" else 2
        print(f"{name:<14}{value:>9.{decimals}f}  {notes.get(name, '')}".rstrip())


def _il(arguments: argparse.Namespace) -> None:
    from wordorder.align.il import Policy, source_order
    from wordorder.align.links import check_aligned
    from wordorder.sources.archives import read_text
    from wordorder.util.files import in_step

    names = [arguments.source, arguments.target, arguments.links]
    lines = in_step([read_text(name, arguments.encoding) for name in names], names)
    rows = ((source.split(), target.split(), links) for source, target, links in lines)
    policy = Policy(arguments.key, arguments.attach)
    for _, words, links in check_aligned(rows, arguments.links):
        print(" ".join(words[i] for i in source_order(len(words), links, policy)))


def _reorder(arguments: argparse.Namespace) -> None:
    from wordorder.reorder.prediction import LINES_AT_ONCE
    from wordorder.reorder.reorderer import load
    from wordorder.sources.lines import decode_lines
    from wordorder.util.parallel import chunked

    reorderer = load(arguments.model)
    lines = decode_lines(sys.stdin.buffer, "standard input", arguments.encoding)
    for chunk in chunked(lines, 1 if sys.stdin.isatty() else LINES_AT_ONCE):
        reordered = reorderer.reorder(
            chunk, raw=arguments.raw, beam=arguments.beam, constrained=not arguments.unconstrained
        )
        print(*reordered, sep="\n", flush=True)


def _wrd_sample(arguments: argparse.Namespace) -> None:
    from wordorder.probe.sampling import sample
    from wordorder.sources.archives import read_text

    # Kept in memory, since the text is read twice and may come from a pipe.
    lines, prefix = list(read_text(arguments.text, arguments.encoding)), arguments.prefix
    files = [arguments.text, f"{prefix}.x", f"{prefix}.y"]
    if any(os.path.exists(name) and os.path.samefile(files[0], name) for name in files[1:]):
        raise UserError(f"The output would overwrite {arguments.text}. Choose another prefix.")
    settings = {key: getattr(arguments, key) for key in ("count", "max_tokens", "seed")}
    sample(lambda: map(str.split, lines), *files, **settings)


def _wrd_score(arguments: argparse.Namespace) -> None:
    from wordorder.probe.accuracy import accuracy
    from wordorder.probe.instances import read_instances
    from wordorder.sources.archives import read_text

    # Each is read once, since it may be a pipe.
    names = {arguments.x, arguments.gold, arguments.predicted}
    read = {name: list(read_text(name, arguments.encoding)) for name in names}.__getitem__
    instances = list(read_instances(arguments.x, arguments.gold, read))
    if not instances:
        raise UserError(f"{arguments.x} is empty, so there is nothing to score.")
    predicted = read_instances(arguments.x, arguments.predicted, read, gold=False)
    _print_scores(accuracy(instances, (move for _, move in predicted)), arguments.json, {})


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)


def _command(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
    name: str,
    action: Callable[[argparse.Namespace], None],
    summary: str,
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument("--encoding", help="of the input, if it is not UTF-8")
    parser.set_defaults(action=action)
    return parser


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wordorder", description="Research on word order in machine translation."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("run", help="run the workflow here; takes Snakemake's arguments")

    init = _command(commands, "init", _init, "write a study's config for two line-aligned files")
    init.add_argument("source", metavar="SRC")
    init.add_argument("target", metavar="TGT")
    init.add_argument("--languages", nargs=2, metavar="CODE", help="default: from the files' names")
    init.add_argument("--output", default="study.yaml", metavar="FILE", help="default: study.yaml")

    score = _command(commands, "score", _score, "score tokenised text against a reference")
    score.add_argument("hypotheses", metavar="HYP")
    score.add_argument("references", metavar="REF")
    score.add_argument("--json", action="store_true", help="print one JSON object")

    il = _command(commands, "il", _il, "print the target's words in the source's order")
    il.add_argument("source", metavar="SRC")
    il.add_argument("target", metavar="TGT")
    il.add_argument("links", metavar="LINKS", help="Pharaoh links, as in 0-2 1-3")
    il.add_argument("--key", choices=["mean", "first"], default="mean", help="of a word's links")
    il.add_argument(
        "--attach", choices=["previous", "next"], default="previous", help="for unlinked words"
    )

    reorder = _command(commands, "reorder", _reorder, "reorder each line of standard input")
    reorder.add_argument("model", metavar="MODEL_DIR")
    reorder.add_argument("--raw", action="store_true", help="tokenise and truecase first")
    reorder.add_argument("--beam", type=_positive, metavar="N", help="default: 8 (pointer) or 5")
    reorder.add_argument(
        "--unconstrained", action="store_true", help="let a transformer drop and invent words"
    )

    wrd = commands.add_parser("wrd", help="word reordering detection: sample, or score")
    actions = wrd.add_subparsers(required=True, metavar="ACTION")
    sample = _command(actions, "sample", _wrd_sample, "move one token in each tokenised sentence")
    sample.add_argument("text", metavar="TEXT")
    sample.add_argument("prefix", metavar="OUT_PREFIX", help="of the .x (text) and .y (labels)")
    sample.add_argument("--count", type=_positive, metavar="N", help="default: one a sentence")
    sample.add_argument("--max-tokens", type=_positive, default=80, metavar="N", help="default: 80")
    sample.add_argument("--seed", type=int, default=1, metavar="N", help="default: 1")

    accuracy = _command(actions, "score", _wrd_score, "score predicted labels")
    accuracy.add_argument("x", metavar="X", help="the changed sentences")
    accuracy.add_argument("gold", metavar="GOLD")
    accuracy.add_argument("predicted", metavar="PREDICTED")
    accuracy.add_argument("--json", action="store_true", help="print one JSON object")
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
