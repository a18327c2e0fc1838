"""Train and run the translation models whose encoders are probed."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from wordorder.files import PathLike, read_tokens, write_tokens
from wordorder.nn.device import own_device
from wordorder.nn.fitting import Fit, fit
from wordorder.nn.folder import TEXT, load_weights, read_description
from wordorder.nn.generation import generate
from wordorder.nn.parts import in_parts
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.settings import Architecture
from wordorder.nn.subwords import Subwords
from wordorder.nn.vocabulary import Vocabulary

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


def translate_file(
    folder: PathLike, text: PathLike, output: PathLike, *, beam: int, length_penalty: float
) -> None:
    source, target = (Subwords.load(Path(folder, name)) for name in (TEXT, TARGET_TEXT))
    with own_device() as device:
        model = load_translator(folder).to(device)

        def translate(parts: list[Sequence[str]]) -> list[list[str]]:
            outputs = generate(model, list(map(source.encode, parts)), beam, length_penalty)
            return list(map(target.decode, outputs))

        translated = in_parts(translate, list(read_tokens(text)))
    write_tokens(output, (itertools.chain(*parts) for parts in translated))
