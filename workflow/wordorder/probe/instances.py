"""Files of WRD instances: `.x` has a changed sentence a line, and `.y` its label, `I O`."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from wordorder.errors import UserError
from wordorder.probe.moves import Instance, Move
from wordorder.util.files import PathLike, in_step, read_lines, writing

_LABEL = re.compile(r"\s*([0-9]{1,9})\s+([0-9]{1,9})\s*")


def write_instances(x: PathLike, y: PathLike, instances: Iterable[Instance]) -> None:
    with writing(x) as sentences, writing(y) as labels:
        for tokens, move in instances:
            sentences.write(" ".join(tokens) + "\n")
            labels.write(f"{move}\n")


def parse_instance(
    number: int, lines: Sequence[str], x: PathLike, y: PathLike, gold: bool = True
) -> Instance:
    """Read a line of each file. A prediction may be any two positions, but `gold` is a move."""
    tokens, label = lines[0].split(), lines[1]
    if not (match := _LABEL.fullmatch(label)):
        raise UserError(
            f"{y}, line {number}: '{label[:40]}' is not a label. Write two positions counted "
            "from 0, as in '3 1': the moved token's, and that of the token that followed it."
        )
    move = Move(int(match[1]), int(match[2]))
    if max(move) >= len(tokens):
        raise UserError(
            f"{y}, line {number}: '{move}' lies outside the {len(tokens)} tokens of that line "
            f"in {x}. Count positions from 0, in the changed sentence."
        )
    if gold and not move.distance:
        raise UserError(
            f"{y}, line {number}: '{move}' moves nothing. The second number is the position, "
            "in the changed sentence, of the token that used to follow the moved one."
        )
    return Instance(tokens, move)


def read_instances(
    x: PathLike,
    y: PathLike,
    read: Callable[[PathLike], Iterable[str]] = read_lines,
    gold: bool = True,
) -> Iterator[Instance]:
    rows = enumerate(in_step([read(x), read(y)], [x, y]), 1)
    return (parse_instance(number, lines, x, y, gold) for number, lines in rows)
