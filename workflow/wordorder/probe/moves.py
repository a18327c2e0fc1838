"""Word reordering detection (WRD): one token is moved, and a model must say which, and whence."""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wordorder.text.bpe import continues


class Move(NamedTuple):
    """Two positions in the changed sentence, counted from 0."""

    insert: int
    """Where the moved token is now."""
    original: int
    """Where the token stands that used to follow it."""

    def __str__(self) -> str:
        return f"{self.insert} {self.original}"

    @property
    def home(self) -> int:
        """The moved token's position before the move."""
        return self.original - (self.original > self.insert)

    @property
    def distance(self) -> int:
        """The number of tokens jumped."""
        return abs(self.insert - self.home)


class Instance(NamedTuple):
    tokens: list[str]
    move: Move


def _move(home: int, insert: int) -> Move:
    return Move(insert, home + (insert < home))


def _shifted(tokens: Sequence[str], old: int, new: int) -> list[str]:
    changed = list(tokens)
    changed.insert(new, changed.pop(old))
    return changed


def undo(tokens: Sequence[str], move: Move) -> list[str]:
    """Return the sentence as it was, if this move made it what it is.

    >>> undo("a c d b e f".split(), Move(3, 1))
    ['a', 'b', 'c', 'd', 'e', 'f']
    """
    return _shifted(tokens, move.insert, move.home)


def movable(tokens: Sequence[str]) -> bool:
    """Tell whether any move changes the sentence. The last token always stays."""
    return len(set(tokens[:-1])) > 1


def draw(tokens: list[str], rng: random.Random) -> Instance:
    """Change a `movable` sentence by one of its moves, each as likely as any other."""
    while True:
        home, insert = rng.randrange(len(tokens) - 1), rng.randrange(len(tokens) - 1)
        if (changed := _shifted(tokens, home, insert)) != tokens:
            return Instance(changed, _move(home, insert))


def legal_moves(tokens: Sequence[str]) -> Iterator[Move]:
    """Yield every label that `draw` could have given to this changed sentence."""
    # A move changes nothing if it stays within a run of equal tokens.
    groups = enumerate(itertools.groupby(tokens[:-1]))
    runs = [number for number, (_, run) in groups for _ in run]
    for home, insert in itertools.permutations(range(len(runs)), 2):
        if runs[home] != runs[insert]:
            yield _move(home, insert)


def count_legal_moves(tokens: Sequence[str]) -> int:
    runs = [len(list(run)) for _, run in itertools.groupby(tokens[:-1])]
    return sum(runs) ** 2 - sum(run**2 for run in runs)


def breaks_word(instance: Instance) -> bool:
    """Tell whether a move of a BPE piece cut a word, where it left or where it landed."""
    tokens, move = instance
    sentence = undo(tokens, move)
    return (
        continues(tokens[move.insert])
        or (move.home > 0 and continues(sentence[move.home - 1]))
        or (move.insert > 0 and continues(tokens[move.insert - 1]))
    )
