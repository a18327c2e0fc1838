"""The neural engine: an encoder-decoder model, ready to use on any text."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from wordorder.config.models import Decoding
from wordorder.nn.beam import generate
from wordorder.nn.folder import TARGET_TEXT, TEXT, Card, Description, Device
from wordorder.nn.inference import in_parts
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.weights import load_weights, stored_config
from wordorder.reorder.reorderer import Reorderer
from wordorder.text.subwords import Subwords
from wordorder.translation.examples import piece_places
from wordorder.translation.system import Sentences, Translator
from wordorder.util.files import PathLike

_FORMAT_1_SEARCH = Decoding(beam=4, length_penalty=0.6)
"""Yang et al.'s settings, for a folder that stores none."""


def load_translator(
    folder: PathLike, description: Description, device: Device, preorderer: Reorderer | None
) -> Translator:
    """A guided model gets the preorderer's order as input. Any other gets reordered words."""
    guided = description.get("guided", False)
    model = Seq2Seq(stored_config(folder, description), description["vocabularies"], guided)
    load_weights(model, folder, device)
    source, target = (Subwords.load(Path(folder, name)) for name in (TEXT, TARGET_TEXT))
    reads, writes = source.pipeline.language.code, target.pipeline.language.code
    about = f"A neural translator from {reads} to {writes}."
    card = Card(about, reads, writes, _FORMAT_1_SEARCH).or_stored(description)
    beam, length_penalty = card.decoding.beam or 1, card.decoding.length_penalty or 0.0

    def translate_parts(parts: list[Sequence[str]]) -> Sentences:
        places = []
        if preorderer and guided:
            words = map(source.encode_words, parts)
            places = list(map(piece_places, words, preorderer.orders(parts)))
        elif preorderer:
            parts = [*preorderer.reorder_words(parts)]
        outputs = generate(model, list(map(source.encode, parts)), beam, length_penalty, places)
        return list(map(target.decode, outputs))

    def translate_words(sentences: Sentences) -> Sentences:
        return [list(itertools.chain(*parts)) for parts in in_parts(translate_parts, sentences)]

    return Translator(Path(folder), card, source.pipeline, target.pipeline, translate_words)
