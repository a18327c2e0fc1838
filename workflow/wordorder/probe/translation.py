"""Translate a file with a trained model."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from wordorder.nn.device import own_device
from wordorder.nn.folder import TEXT
from wordorder.nn.search.generation import generate
from wordorder.nn.search.parts import in_parts
from wordorder.probe.translator import TARGET_TEXT, load_translator
from wordorder.text.subwords import Subwords
from wordorder.util.files import PathLike, read_tokens, write_tokens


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
