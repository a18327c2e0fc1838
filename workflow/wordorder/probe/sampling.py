"""Draw WRD instances from a text, in two passes that keep nothing in memory."""

import logging
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from wordorder.errors import UserError
from wordorder.probe.instances import write_instances
from wordorder.probe.moves import Instance, draw, movable
from wordorder.text.bpe import Bpe
from wordorder.util.files import PathLike, read_tokens, write_json, write_tokens

logger = logging.getLogger(__name__)


def _fault(tokens: Sequence[str], max_tokens: int) -> str | None:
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
    faults = Counter(_fault(tokens, max_tokens) for tokens in sentences())
    usable, skipped = faults[None], {fault: faults[fault] for fault in ("no_move", "too_long")}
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
            if not _fault(tokens, max_tokens):
                times, credit = divmod(credit + wanted, usable)
                yield from (draw(tokens, rng) for _ in range(times))

    write_instances(x, y, instances())
    return {"read": faults.total(), "dropped": skipped, "kept": usable, "instances": wanted}


def sample_split(
    text: PathLike,
    codes: PathLike | None = None,
    *,
    x: PathLike,
    y: PathLike,
    stats: PathLike,
    count: int,
    max_tokens: int,
    seed: str,
) -> None:
    """Move words or, given `codes`, BPE pieces."""
    units = Bpe.load(codes).encode if codes else list

    def sentences() -> Iterator[list[str]]:
        return map(units, read_tokens(text))

    write_json(stats, sample(sentences, text, x, y, count=count, max_tokens=max_tokens, seed=seed))


def move_one_word(text: PathLike, moved: PathLike, seed: int) -> None:
    """Write a text line for line, with a word moved in each sentence that allows it."""
    rng = random.Random(seed)
    write_tokens(moved, (draw(s, rng).tokens if movable(s) else s for s in read_tokens(text)))
