"""A translation system: preorder the source, translate with an engine, reorder the output.

The first and last step are optional. Torch is imported only for a system that has a network.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordorder.config.sections import Search
from wordorder.config.types import structure
from wordorder.nn import folder as layout
from wordorder.nn.folder import Card, Description, Device, open_folder, read_description
from wordorder.nn.inference import TrainedModel, write_predictions
from wordorder.text.pipeline import Pipeline
from wordorder.util.files import PathLike

Sentences = list[list[str]]
NETWORKS = "preorderer", "guide", "reorderer"


@dataclass(frozen=True)
class Translator(TrainedModel):
    source: Pipeline
    target: Pipeline
    translate_words: Callable[[Sentences], Sentences]

    def translate(
        self, lines: Iterable[str], *, tokenized: bool = False, detokenize: bool = True
    ) -> list[str]:
        """Translate each line. A blank line stays blank.

        Args:
            tokenized: The lines are tokenised already, and are only truecased.
            detokenize: If false, give the tokenised, truecased output that a study scores.
        """
        sentences = self.tokens(lines, None if tokenized else self.source)
        sentences = list(map(self.source.truecaser, sentences)) if tokenized else sentences
        self.check_language(sentences)
        join = self.target.sentence if detokenize else " ".join
        return [join(words) for words in self.translate_words(sentences)]


def _network(folder: Path, device: Device) -> Any:
    if not folder.exists():
        return None
    from wordorder.reorder.fusion import load_orderer

    # Its files were checked with the system's.
    return load_orderer(folder, device, read_description(folder))


def load_system(
    folder: PathLike, device: Device = None, known: Description | None = None, workers: int = 1
) -> Translator:
    description, root = known or open_folder(folder), Path(folder)
    before, during, after = (_network(root / name, device) for name in NETWORKS)
    if description["kind"] != layout.PHRASE_BASED:
        from wordorder.translation.neural import load_translator

        return load_translator(folder, description, device, before)
    from wordorder.translation.phrase.engine import Guide, load_decoder, translate

    guide = Guide(during.precedence, description["order_cost"]) if during else None
    decoder = load_decoder(root, structure(Search, description["search"]))

    def translate_words(sentences: Sentences) -> Sentences:
        if before:
            sentences = before.reorder_words(sentences)
        outputs = list(translate(decoder, sentences, guide, workers))
        return after.reorder_words(outputs, None, description["constrained"]) if after else outputs

    source, target = Pipeline.load(root / layout.TEXT), Pipeline.load(root / layout.TARGET_TEXT)
    return Translator(root, structure(Card, description), source, target, translate_words)


def translate_sets(
    model: Path, texts: Mapping[str, Path], predictions: Path, workers: int = 1
) -> None:
    """Translate a study's sets. Only a system with a network waits for a GPU."""
    with ExitStack() as stack:
        device = None
        if any(model.rglob(layout.WEIGHTS)) or (model / "reorderer").exists():
            from wordorder.nn.device import own_device

            device = stack.enter_context(own_device())
        system = load_system(model, device, workers=workers)
        write_predictions(system.translate_words, system.target, texts, predictions)
