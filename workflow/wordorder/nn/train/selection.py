"""Choose the weights that a training ends with, from its validations.

A model may be several models side by side, which share no weights. It then reports `accuracy_NAME`
for each of these parts, in the order in which every trained parameter's first dimension has them.
Each part is judged by itself.
"""

from collections.abc import Sequence

import torch

from wordorder.nn.train.checkpoints import Progress, Weights

History = Sequence[dict[str, float]]

_PART = "dev_accuracy_"


def _first_highest(merits: list[float]) -> int:
    return merits.index(max(merits))


def best_validation(history: History) -> int:
    """Return the index of the row with the highest dev accuracy, or else the lowest dev loss."""
    return _first_highest([row.get("dev_accuracy", -row["dev_loss"]) for row in history])


def best_of_parts(history: History) -> list[tuple[int, float]]:
    """Return the index of each part's best row, and its accuracy there."""
    curves = [[row[name] for row in history] for name in history[0] if name.startswith(_PART)]
    return [(_first_highest(curve), max(curve)) for curve in curves]


def since_improvement(history: History) -> int:
    """Count the validations since the model, or any part of it, was last at its best."""
    rows = [row for row, _ in best_of_parts(history)] or [best_validation(history)]
    return len(history) - 1 - max(rows)


def _mean(kept: Sequence[Weights]) -> Weights:
    return {name: torch.stack([weights[name] for weights in kept]).mean(0) for name in kept[0]}


def keep(progress: Progress, current: Weights, average: int) -> None:
    """Copy what may be needed of the `current` weights, which have just been validated.

    A part's average ends at its best validation, since training goes on for the others' sake.
    """
    parts, latest = best_of_parts(progress.history), len(progress.history) - 1
    if average > 1 or (not parts and best_validation(progress.history) == latest):
        copy = {name: x.to("cpu", copy=True) for name, x in current.items()}
        progress.kept = [*progress.kept, copy][-average:]
    if improved := [part for part, (row, _) in enumerate(parts) if row == latest]:
        for name, x in (_mean(progress.kept) if average > 1 else current).items():
            if name not in progress.chosen:
                progress.chosen[name] = torch.empty_like(x, device="cpu")
            for part in improved:
                progress.chosen[name][part] = x[part]


def final_weights(progress: Progress) -> Weights:
    return progress.chosen or _mean(progress.kept)
