"""Train a reorderer's network."""

from functools import partial

from torch import nn

from wordorder.components import ENCODERS, Component
from wordorder.config.models import Architecture
from wordorder.nn.folder import TEXT
from wordorder.nn.train.fitting import Fit, fit
from wordorder.nn.train.identity import describe_shape
from wordorder.text.vocabulary import Vocabulary
from wordorder.util.files import PathLike


def _build(reorderer: Component, shape: Architecture, vocabulary: int) -> nn.Module:
    return reorderer.get("Network")(shape, vocabulary)


def train_reorderer(
    reorderer: Component, shape: Architecture, subwords: PathLike, job: Fit
) -> None:
    size = len(Vocabulary.load(subwords))
    description = {
        "kind": reorderer.name,
        "architecture": describe_shape(shape),
        "vocabulary": size,
    }
    components = [reorderer, ENCODERS.find(shape.encoder)]
    fit(partial(_build, reorderer, shape, size), job, description, components, {TEXT: subwords})
