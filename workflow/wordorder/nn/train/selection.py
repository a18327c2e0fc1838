"""Choose the weights that a training ends with, from its validations.

A model may be several models side by side, which share no weights. It then reports `accuracy_NAME`
for each of these parts, in the order in which every trained parameter's first dimension has them.
Each part is judged by itself, unless the training began under format 1, which recorded no parts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from wordorder.nn.train.checkpoints import Progress, Weights

History = Sequence[dict[str, float]]

_PART = "dev_accuracy_"


class Best(NamedTuple):
    row: int
    step: int
    accuracy: float


def _parts(history: History) -> list[str]:
    return [name for name in history[0] if name.startswith(_PART)]


def _first_highest(merits: list[float]) -> int:
    return merits.index(max(merits))


def best_validation(history: History) -> int:
    """Return the index of the row with the highest dev accuracy, or else the lowest dev loss."""
    return _first_highest([row.get("dev_accuracy", -row["dev_loss"]) for row in history])


def bests(history: History) -> list[Best]:
    """Give the validation that is chosen for each part, or for a model that has none."""
    rows = {name: _first_highest([row[name] for row in history]) for name in _parts(history)}
    rows = rows or {"dev_accuracy": best_validation(history)}
    return [Best(n, int(history[n]["step"]), history[n].get(name, 0)) for name, n in rows.items()]


def since_improvement(history: History) -> int:
    """Count the validations since the model, or any part of it, was last at its best."""
    return len(history) - 1 - max(best.row for best in bests(history))


def _mean(kept: Sequence[Weights]) -> Weights:
    return {name: torch.stack([weights[name] for weights in kept]).mean(0) for name in kept[0]}


def keep(progress: Progress, current: Weights, average: int) -> None:
    """Copy what may be needed of the `current` weights, which have just been validated.

    A part's average ends at its best validation, since training goes on for the others' sake.
    """
    latest, by_part = len(progress.history) - 1, bool(_parts(progress.history))
    improved = [part for part, best in enumerate(bests(progress.history)) if best.row == latest]
    if average > 1 or (improved and not by_part):
        copy = {name: x.to("cpu", copy=True) for name, x in current.items()}
        progress.kept = [*progress.kept, copy][-average:]
    if improved and by_part:
        for name, x in (_mean(progress.kept) if average > 1 else current).items():
            if name not in progress.chosen:
                progress.chosen[name] = torch.empty_like(x, device="cpu")
            for part in improved:
                progress.chosen[name][part] = x[part]


def final_weights(progress: Progress) -> Weights:
    return progress.chosen or _mean(progress.kept)
