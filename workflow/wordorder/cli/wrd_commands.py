"""The `wrd` commands, for word reordering detection."""

import argparse
from collections.abc import Iterable

from wordorder.cli.arguments import Commands, add_command, positive, score_lines
from wordorder.cli.model_commands import add_detect
from wordorder.errors import UserError
from wordorder.util.files import refuse_to_overwrite


def _wrd_sample(arguments: argparse.Namespace) -> None:
    from wordorder.probe.sampling import sample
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
    from wordorder.probe.accuracy import accuracy
    from wordorder.probe.instances import read_instances
    from wordorder.sources.archives import read_text
    from wordorder.sources.together import in_step_to_last_text

    # Each is read once, since it may be a pipe.
    names = list(dict.fromkeys([arguments.x, arguments.gold, arguments.predicted]))
    streams = [read_text(name, arguments.encoding) for name in names]
    rows = list(in_step_to_last_text(streams, names))

    def read(name: object) -> list[str]:
        return [row[names.index(name)] for row in rows]

    instances = list(read_instances(arguments.x, arguments.gold, read))
    if not instances:
        raise UserError(f"{arguments.x} is empty, so there is nothing to score.")
    predicted = read_instances(arguments.x, arguments.predicted, read, gold=False)
    return score_lines(accuracy(instances, (move for _, move in predicted)), arguments.json, {})


def add_commands(commands: Commands) -> None:
    wrd = commands.add_parser("wrd", help="word reordering detection: sample, detect, or score")
    actions = wrd.add_subparsers(required=True, metavar="ACTION")
    sample = add_command(actions, "sample", _wrd_sample, "move a token in each tokenised line")
    sample.add_argument("text", metavar="TEXT")
    sample.add_argument("prefix", metavar="OUT_PREFIX", help="of the .x (text) and .y (labels)")
    sample.add_argument("--count", type=positive, metavar="N", help="default: one a sentence")
    sample.add_argument("--max-tokens", type=positive, default=80, metavar="N", help="default: 80")
    sample.add_argument("--seed", type=int, default=1, metavar="N", help="default: 1")

    add_detect(actions)

    accuracy = add_command(
        actions, "score", _wrd_score, "score predicted labels", reads_files=False
    )
    accuracy.add_argument("x", metavar="X", help="the changed sentences")
    accuracy.add_argument("gold", metavar="GOLD")
    accuracy.add_argument("predicted", metavar="PREDICTED")
    accuracy.add_argument("--json", action="store_true", help="print one JSON object")
