"""A phrase-based system with its neural reordering, ready to use on any text.

Torch is imported only for a system that has a network.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from wordorder.api.phrase_folder import LANGUAGE_MODEL, NETWORKS, TABLE, WEIGHTS
from wordorder.config.sections import Search
from wordorder.config.typed import structure
from wordorder.nn.card import Card
from wordorder.nn.folder import TARGET_TEXT, TEXT, read_description
from wordorder.nn.translator import Sentences, Translator
from wordorder.smt.guide import Guide
from wordorder.smt.system import PhraseSystem
from wordorder.text.pipeline import Pipeline
from wordorder.util.files import PathLike
from wordorder.util.parallel import available_cores

if TYPE_CHECKING:
    import torch

    from wordorder.reorder.reorderer import Reorderer


def _network(folder: Path, device: "str | torch.device | None") -> "Reorderer | None":
    if not folder.exists():
        return None
    from wordorder.reorder.reorderer import load_reorderer

    return load_reorderer(folder, device)


def load_system(
    folder: PathLike, device: "str | torch.device | None" = None, workers: int = 1
) -> Translator:
    description, root = read_description(folder), Path(folder)
    search = structure(Search, description["search"])
    before, during, after = (_network(root / name, device) for name in NETWORKS)
    guide = Guide(during.precedence, description["order_cost"]) if during else None
    system = PhraseSystem(root / TABLE, root / LANGUAGE_MODEL, root / WEIGHTS, search, guide)

    def translate_words(sentences: Sentences) -> Sentences:
        if before:
            sentences = before.reorder_words(sentences)
        outputs = list(system.translate(sentences, workers))
        return after.reorder_words(outputs, None, description["constrained"]) if after else outputs

    source, target = Pipeline.load(root / TEXT), Pipeline.load(root / TARGET_TEXT)
    return Translator(root, structure(Card, description), source, target, translate_words)


def decode_sets(
    model: PathLike, texts: Mapping[str, PathLike], folder: PathLike, workers: int
) -> None:
    if not any(Path(model, name).exists() for name in NETWORKS):
        load_system(model, workers=workers).predict(texts, folder)
        return
    import torch

    from wordorder.nn.device import own_device

    torch.set_num_threads(min(workers, available_cores()))
    with own_device() as device:
        load_system(model, device, workers).predict(texts, folder)
