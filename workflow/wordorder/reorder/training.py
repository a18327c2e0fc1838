"""Train a reorderer's network."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from wordorder.components import ENCODERS, Component
from wordorder.config.models import Architecture
from wordorder.config.training_key import describe_config
from wordorder.nn.folder import TEXT
from wordorder.nn.train.fitting import Fit, fit
from wordorder.reorder.reorderer import build
from wordorder.text.subwords import Vocabulary
from wordorder.util.files import PathLike, read_json


def train_reorderer(
    reorderer: Component,
    config: Architecture,
    subwords: PathLike,
    fitting: Fit,
    checkpoint: Path | None = None,
) -> None:
    """`checkpoint` says whose states the `fitting` has, if it has any."""
    description: dict[str, Any] = {
        "kind": reorderer.name,
        "architecture": describe_config(config),
        "vocabulary": len(Vocabulary.load(subwords)),
    }
    if checkpoint:
        width = np.load(fitting.states[0], "r").shape[1]
        description["pretrained"] = read_json(checkpoint) | {"width": width}
    components = [reorderer, ENCODERS.find(config.encoder)]
    network = partial(build, reorderer, config, description)
    fit(network, fitting, description, components, {TEXT: subwords})
