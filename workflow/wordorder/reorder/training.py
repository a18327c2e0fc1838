"""Train a reorderer's network."""

from functools import partial

from torch import nn

from wordorder.components import ENCODERS, Component
from wordorder.config.models import Architecture
from wordorder.nn.folder import TEXT
from wordorder.nn.train.fitting import Fit, fit
from wordorder.nn.train.identity import describe_config
from wordorder.text.vocabulary import Vocabulary
from wordorder.util.files import PathLike


def _build(reorderer: Component, config: Architecture, vocabulary: int) -> nn.Module:
    return reorderer.get("Network")(config, vocabulary)


def train_reorderer(
    reorderer: Component, config: Architecture, subwords: PathLike, fitting: Fit
) -> None:
    size = len(Vocabulary.load(subwords))
    description = {
        "kind": reorderer.name,
        "architecture": describe_config(config),
        "vocabulary": size,
    }
    components = [reorderer, ENCODERS.find(config.encoder)]
    fit(
        partial(_build, reorderer, config, size), fitting, description, components, {TEXT: subwords}
    )
