"""Prepare the probing study's text, and encode WRD instances in any encoder's subwords."""

import itertools
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from wordorder.config.sections import Language
from wordorder.corpus.clean import OverlapFilter
from wordorder.errors import UserError
from wordorder.nn.dataset import Example, Examples, write_examples
from wordorder.probe.moves import Instance, parse_instance, read_instances, undo, write_instances
from wordorder.sources.archives import read_text
from wordorder.text import bpe
from wordorder.text.subwords import END, UNKNOWN, Framed, Subwords, flatten
from wordorder.text.tokenise import unescape
from wordorder.text.truecase import Truecaser
from wordorder.util.files import (
    PathLike,
    read_lines,
    read_together,
    write_json,
    write_lines,
    writing,
)

logger = logging.getLogger(__name__)


def _held_out(
    rows: Iterable[PathLike], xs: Iterable[PathLike], ys: Iterable[PathLike]
) -> Iterator[str]:
    for path in rows:
        yield from (side for row in read_lines(path) for side in row.split("\t"))
    for x, y in zip(xs, ys, strict=True):
        yield from (" ".join(bpe.decode(undo(*instance))) for instance in read_instances(x, y))


def write_sides(
    rows: PathLike,
    truecasers: Sequence[PathLike],
    held_out: Sequence[PathLike],
    xs: Sequence[PathLike],
    ys: Sequence[PathLike],
    *,
    languages: Sequence[Language],
    source: PathLike,
    target: PathLike,
    stats: PathLike,
    column: int,
    remove_overlap: bool,
) -> None:
    """Truecase the probed side of the rows, which is in `column`, and the other if there is one.

    Rows that repeat a sentence of `held_out`, or of the instances `xs` and `ys`, are counted.
    """
    models = list(map(Truecaser.load, truecasers, languages))
    keep = OverlapFilter(_held_out(held_out, xs, ys), remove_overlap)
    with writing(source) as sources, writing(target) as targets:
        for row in filter(keep, (line.split("\t") for line in read_lines(rows))):
            sides = reversed(row) if column else row
            for file, model, side in zip((sources, targets), models, sides, strict=False):
                file.write(" ".join(model(side.split())) + "\n")
        if not keep.counts()["kept"]:
            raise UserError(f"Every line of {rows} is a WRD dev or test sentence. Add other text.")
    write_json(stats, keep.counts())


def _plain(token: str) -> str:
    """Undo Moses' escaping, as the tokeniser does to all other text, keeping one token one."""
    return "".join(unescape(token).split()) or token


def import_instances(x: PathLike, y: PathLike, new_x: PathLike, new_y: PathLike) -> None:
    """Check and copy a user's own test set."""
    instances = list(read_instances(x, y, read_text))
    if not instances:
        raise UserError(f"{x} is empty. Give a changed sentence a line, and its label in {y}.")
    write_instances(new_x, new_y, (Instance([*map(_plain, t)], move) for t, move in instances))


def import_codes(codes: PathLike, imported: PathLike) -> None:
    """Check and copy a user's BPE codes, so that they suit text without entities."""
    lines = [" ".join(map(_plain, line.split())) for line in read_text(codes)]
    bpe.Bpe.parse(lines, codes)
    write_lines(imported, lines)


class Tokenizer(NamedTuple):
    frame: Callable[[Sequence[str]], Framed]
    unknown: int
    max_pieces: int = 10_000


def own_tokenizer(folder: PathLike, unit: str) -> Tokenizer:
    """End a sentence as a translation model's source does."""
    subwords = Subwords.load(folder)

    def encode_pieces(pieces: Sequence[str]) -> list[list[int]]:
        return [[number] for number in subwords.vocabulary.encode(pieces)]

    encode_tokens = subwords.encode_words if unit == "word" else encode_pieces
    return Tokenizer(lambda tokens: Framed([], encode_tokens(tokens), [END]), UNKNOWN)


def encode(tokens: Sequence[str], tokenizer: Tokenizer) -> Example:
    """The detector sees the state at each of `starts`: a token's first piece."""
    before, encoded, after = tokenizer.frame(tokens)
    room = tokenizer.max_pieces - len(before) - len(after)
    if len(encoded) > room:
        raise UserError(
            f"The sentence that starts with '{' '.join(tokens[:5])}' has "
            f"{len(encoded):,} tokens, but the encoder reads at most {room:,}. "
            "Lower `text.max_tokens`, or shorten that line."
        )
    # Where the pieces do not fit, the longest words lose their tails.
    while sum(map(len, encoded)) > room:
        longest = max(map(len, encoded))
        encoded = [ids[: longest - 1] for ids in encoded]
    return {
        "source": [*before, *flatten(encoded), *after],
        "starts": [*itertools.accumulate(map(len, encoded[:-1]), initial=len(before))],
    }


def warn_of_unknown_pieces(share: float, x: PathLike) -> None:
    if share > 0.05:
        logger.warning(
            f"The encoder does not know {share:.0%} of the pieces of {x}. Check its language "
            "and, for a test set of your own, `probing.unit` and `probing.codes`."
        )


def write_wrd_examples(
    x: PathLike, y: PathLike, tokenizer: Tokenizer, folder: PathLike, workers: int = 1
) -> None:
    def encode_row(row: tuple[int, Sequence[str]]) -> Example:
        tokens, move = parse_instance(*row, x, y)
        return {**encode(tokens, tokenizer), "target": [move.insert], "original": [move.original]}

    write_examples(folder, encode_row, enumerate(read_together(x, y), 1), workers)
    warn_of_unknown_pieces(Examples(folder).share("source", tokenizer.unknown), x)


def write_own_examples(
    x: PathLike, y: PathLike, subwords: PathLike, unit: str, folder: PathLike, workers: int = 1
) -> None:
    write_wrd_examples(x, y, own_tokenizer(subwords, unit), folder, workers)
