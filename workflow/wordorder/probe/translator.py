"""Build and train the translation models whose encoders are probed."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

from wordorder.nn.folder import TEXT, load_weights, read_description
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.settings import Architecture
from wordorder.nn.train.fitting import Fit, fit
from wordorder.text.vocabulary import Vocabulary
from wordorder.util.files import PathLike

TARGET_TEXT = "target-text"


def build(description: Mapping[str, Any]) -> Seq2Seq:
    return Seq2Seq(Architecture.pick(description["architecture"]), description["vocabularies"])


def load_translator(folder: PathLike) -> Seq2Seq:
    model = build(read_description(folder))
    load_weights(model, folder)
    return model


def train_translator(source: PathLike, target: PathLike, job: Fit) -> None:
    """Take the two sides' subword folders. If their vocabulary is one, so is their embedding."""
    sides = [Vocabulary.load(source), Vocabulary.load(target)]
    description = {
        "kind": "translation",
        "architecture": asdict(Architecture.pick(job.settings)),
        "vocabularies": [len(side) for side in sides[: 1 if sides[0] == sides[1] else 2]],
    }
    fit(partial(build, description), job, description, {TEXT: source, TARGET_TEXT: target})
