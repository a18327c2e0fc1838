"""Score WRD predictions, and say what chance would score."""

from collections.abc import Iterable, Sequence

import numpy as np

from wordorder.metrics.bootstrap import Array
from wordorder.probe.moves import Instance, Move, legal_moves, undo

METRICS = ("insert", "original", "both", "both_lenient")


def _share(instance: Instance, guesses: Sequence[Move]) -> list[float]:
    """Return, for each metric, the share of the guesses that are right."""
    tokens, gold = instance
    sentence = undo(tokens, gold)
    changed = [i for i, (now, then) in enumerate(zip(tokens, sentence, strict=True)) if now != then]
    # Only a move that spans every changed place can restore them all.
    first, last = (changed[0], changed[-1]) if changed else (len(tokens), 0)
    wide = (guess for guess in guesses if min(guess) <= first and max(guess) >= last)
    right = [
        sum(guess.insert == gold.insert for guess in guesses),
        sum(guess.original == gold.original for guess in guesses),
        guesses.count(gold),
        sum(undo(tokens, guess) == sentence for guess in wide),
    ]
    return [count / max(1, len(guesses)) for count in right]


def hits(instances: Iterable[Instance], predictions: Iterable[Move]) -> Array:
    """Return 1 or 0 for each instance and metric."""
    pairs = zip(instances, predictions, strict=True)
    return np.array([_share(instance, [prediction]) for instance, prediction in pairs])


def chance(instances: Iterable[Instance]) -> Array:
    """Return the expected `hits` of guessing uniformly among each sentence's legal moves."""
    return np.array([_share(i, list(legal_moves(i.tokens))) for i in instances])


def accuracy(instances: Iterable[Instance], predictions: Iterable[Move]) -> dict[str, float]:
    """Return each metric as a percentage."""
    return dict(zip(METRICS, (100 * hits(instances, predictions).mean(0)).tolist(), strict=True))
