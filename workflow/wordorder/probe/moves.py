"""Word reordering detection (WRD): one token is moved, and a model must say which, and from where.

A `.x` file has a changed sentence on each line, and a `.y` file its label, `I O`.
"""

import itertools
import logging
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.text.bpe import Bpe, continues
from wordorder.text.languages import token_limit
from wordorder.util.files import (
    PathLike,
    read_lines,
    read_tokens,
    write_json,
    write_tokens,
    writing,
    zip_aligned,
)

logger = logging.getLogger(__name__)

_LABEL = re.compile(r"\s*([0-9]{1,9})\s+([0-9]{1,9})\s*")


class Move(NamedTuple):
    """Two positions in the changed sentence, counted from 0."""

    insert: int
    """Where the moved token is now."""
    original: int
    """Where the token stands that used to follow it."""

    def __str__(self) -> str:
        return f"{self.insert} {self.original}"

    @property
    def old_position(self) -> int:
        """The moved token's position before the move."""
        return self.original - (self.original > self.insert)

    @property
    def distance(self) -> int:
        """The number of tokens jumped."""
        return abs(self.insert - self.old_position)


class Instance(NamedTuple):
    tokens: list[str]
    move: Move


def _move(old_position: int, insert: int) -> Move:
    return Move(insert, old_position + (insert < old_position))


def _shifted(tokens: Sequence[str], old: int, new: int) -> list[str]:
    changed = list(tokens)
    changed.insert(new, changed.pop(old))
    return changed


def undo(tokens: Sequence[str], move: Move) -> list[str]:
    """Return the sentence as it was, if this move made it what it is.

    >>> undo("a c d b e f".split(), Move(3, 1))
    ['a', 'b', 'c', 'd', 'e', 'f']
    """
    return _shifted(tokens, move.insert, move.old_position)


def movable(tokens: Sequence[str]) -> bool:
    """Tell whether any move changes the sentence. The last token always stays."""
    return len(set(tokens[:-1])) > 1


def draw(tokens: list[str], rng: random.Random) -> Instance:
    """Change a `movable` sentence by one of its moves, each as likely as any other."""
    while True:
        old_position, insert = rng.randrange(len(tokens) - 1), rng.randrange(len(tokens) - 1)
        if (changed := _shifted(tokens, old_position, insert)) != tokens:
            return Instance(changed, _move(old_position, insert))


def legal_moves(tokens: Sequence[str]) -> Iterator[Move]:
    """Yield every label that `draw` could have given to this changed sentence."""
    # A move changes nothing if it stays within a run of equal tokens.
    groups = enumerate(itertools.groupby(tokens[:-1]))
    runs = [number for number, (_, run) in groups for _ in run]
    for old_position, insert in itertools.permutations(range(len(runs)), 2):
        if runs[old_position] != runs[insert]:
            yield _move(old_position, insert)


def count_legal_moves(tokens: Sequence[str]) -> int:
    runs = [len(list(run)) for _, run in itertools.groupby(tokens[:-1])]
    return sum(runs) ** 2 - sum(run**2 for run in runs)


def breaks_word(instance: Instance) -> bool:
    """Tell whether a move of a BPE piece cut a word, where it left or where it landed."""
    tokens, move = instance
    sentence = undo(tokens, move)
    return (
        continues(tokens[move.insert])
        or (move.old_position > 0 and continues(sentence[move.old_position - 1]))
        or (move.insert > 0 and continues(tokens[move.insert - 1]))
    )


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
    rows = enumerate(zip_aligned([read(x), read(y)], [x, y]), 1)
    return (parse_instance(number, lines, x, y, gold) for number, lines in rows)


def _drop_reason(tokens: Sequence[str], max_tokens: int) -> str | None:
    return "too_long" if len(tokens) > max_tokens else None if movable(tokens) else "no_move"


def sample(
    sentences: Callable[[], Iterable[list[str]]],
    name: PathLike,
    x: PathLike,
    y: PathLike,
    *,
    count: int | None,
    max_tokens: int,
    seed: int | str,
) -> dict[str, object]:
    """Write `count` instances, spread evenly over the usable sentences, or else one for each.

    Returns the number of lines `read`, `dropped` for each reason and `kept`, and of `instances`.
    """
    reasons = Counter(_drop_reason(tokens, max_tokens) for tokens in sentences())
    usable, skipped = reasons[None], {reason: reasons[reason] for reason in ("no_move", "too_long")}
    if not usable:
        raise UserError(
            f"No line of {name} allows a move. Give tokenised sentences of 3 to {max_tokens} "
            "tokens, one a line."
        )
    if any(skipped.values()):
        logger.warning(
            f"{name}: skipped {skipped['no_move']:,} lines that no move would change, and "
            f"{skipped['too_long']:,} of more than {max_tokens} tokens."
        )
    wanted, rng = count or usable, random.Random(seed)

    def instances() -> Iterator[Instance]:
        credit = rng.randrange(usable)
        for tokens in sentences():
            if not _drop_reason(tokens, max_tokens):
                times, credit = divmod(credit + wanted, usable)
                yield from (draw(tokens, rng) for _ in range(times))

    write_instances(x, y, instances())
    return {"read": reasons.total(), "dropped": skipped, "kept": usable, "instances": wanted}


def sample_split(
    text: PathLike,
    codes: PathLike | None = None,
    *,
    x: PathLike,
    y: PathLike,
    stats: PathLike,
    count: int,
    language: Language,
    max_tokens: int | None,
    seed: str,
) -> None:
    """Move words or, given `codes`, BPE pieces."""
    units = Bpe.load(codes).encode if codes else list

    def sentences() -> Iterator[list[str]]:
        return map(units, read_tokens(text))

    limit = token_limit(language, max_tokens)
    write_json(stats, sample(sentences, text, x, y, count=count, max_tokens=limit, seed=seed))


def move_one_word(text: PathLike, moved: PathLike, seed: int) -> None:
    """Write a text line for line, with a word moved in each sentence that allows it."""
    rng = random.Random(seed)
    write_tokens(moved, (draw(s, rng).tokens if movable(s) else s for s in read_tokens(text)))
