"""The model folder: self-contained, movable, and marked with its format's version.

model.json           the format, the kind of model, its architecture and how it was trained
weights.safetensors
training.tsv         a row for each validation
text/                the input's tokeniser settings, truecaser, BPE codes and vocabulary
"""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from wordorder.errors import UserError
from wordorder.util.files import PathLike, read_json, replacing, write_json, write_table

FORMAT = 1
DESCRIPTION, WEIGHTS, HISTORY, TEXT = "model.json", "weights.safetensors", "training.tsv", "text"


def save_model(
    folder: PathLike,
    model: nn.Module,
    description: Mapping[str, Any],
    history: Sequence[Mapping[str, float]],
    texts: Mapping[str, PathLike],
) -> None:
    """Write a model folder; `texts` names the subword folders to copy into it."""
    with replacing(folder) as temporary:
        write_json(temporary / DESCRIPTION, {"format": FORMAT, **description})
        # Copies, since safetensors refuses views of one buffer, which a GRU's weights can be.
        weights = {name: x.to("cpu", copy=True) for name, x in model.state_dict().items()}
        (temporary / WEIGHTS).write_bytes(save(weights))
        rows = [{name: round(value, 5) for name, value in row.items()} for row in history]
        write_table(temporary / HISTORY, list(rows[0]), rows)
        for name, text in texts.items():
            shutil.copytree(text, temporary / name, ignore=shutil.ignore_patterns(".*"))


def read_description(folder: PathLike) -> dict[str, Any]:
    path = Path(folder, DESCRIPTION)
    if not path.is_file():
        raise UserError(
            f"{folder} is not a model folder: it has no {DESCRIPTION}. "
            "Name a folder such as results/demo/models/reordering/en-kn/kn/pointer/seed1."
        )
    try:
        description = read_json(path)
        version = description["format"]
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged ({error}). Copy the model folder again.") from error
    if version > FORMAT:
        raise UserError(
            f"{path} has format {version}, but this wordorder reads up to {FORMAT}. Upgrade it."
        )
    return description


def load_weights(model: nn.Module, folder: PathLike) -> None:
    path = Path(folder, WEIGHTS)
    try:
        model.load_state_dict(load_file(path))
    except (OSError, SafetensorError) as error:
        raise UserError(f"Cannot read {path} ({error}). Copy the model folder again.") from error
