"""A trained detector, ready to use on any text and on a study's test sets."""

import itertools
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from wordorder.config.sections import Language
from wordorder.nn.batches import in_batches, pad
from wordorder.nn.dataset import Example, Indices
from wordorder.nn.device import cap_batch_size, device_of, inference, own_device, search_budget
from wordorder.nn.folder import RAW_TEXT, TEXT, Card, Description, Device, open_folder
from wordorder.nn.inference import MAX_WORDS, TrainedModel, in_parts
from wordorder.nn.weights import load_weights, stored_config
from wordorder.probe.detector import UNSAVED, OwnReader, Probe, Reader
from wordorder.probe.examples import Tokenizer, encode, own_tokenizer, warn_of_unknown_pieces
from wordorder.probe.moves import Move
from wordorder.text.bpe import Bpe, continues
from wordorder.text.pipeline import Pipeline
from wordorder.text.truecase import Truecaser
from wordorder.util.arrays import Array
from wordorder.util.files import PathLike, read_tokens, replacing, write_json, write_tokens

logger = logging.getLogger(__name__)

_UNKNOWN = Language(tokenizer="none", truecase=False, code="und", repair=False)
_SPACES_ONLY = Pipeline(_UNKNOWN, Truecaser([], _UNKNOWN), Bpe([]))
"""For a checkpoint's detector of format 1, which stored no language."""


class Guess(NamedTuple):
    move: Move
    confidence: float
    """The probability of its I times that of its O."""


@dataclass(frozen=True)
class Detector(TrainedModel):
    probe: Probe
    tokenizer: Tokenizer
    pipeline: Pipeline
    unit: str
    layer: int
    steps: Sequence[int]
    """The training step from which each layer's detector has its weights."""

    def detect(self, lines: Iterable[str], *, tokenized: bool = False) -> list[Move | None]:
        """Return each line's `(insert, original)`: two positions among its `words`, from 0.

        A blank line gives None.
        """
        guesses = self.guesses(self.words(lines, tokenized=tokenized))
        return [guess and guess.move for guess in guesses]

    def words(self, lines: Iterable[str], *, tokenized: bool = False) -> list[list[str]]:
        """Return the tokens that `detect` counts."""
        sentences = self.tokens(lines, None if tokenized else self.pipeline)
        if not (tokenized and self.unit == "piece"):
            self.check_language(sentences)
        return sentences

    def guesses(self, sentences: Sequence[Sequence[str]]) -> list[Guess | None]:
        """Give each move with its probability. A long line takes its most confident part's."""
        found: list[Guess | None] = []
        for parts in in_parts(self._guess_parts, sentences):
            shifted = (
                Guess(Move(*(number * MAX_WORDS + place for place in move)), confidence)
                for number, (move, confidence) in enumerate(parts)
            )
            found.append(max(shifted, key=lambda guess: guess.confidence, default=None))
        return found

    def _guess_parts(self, parts: Sequence[Sequence[str]]) -> list[Guess]:
        cut = [list(map(self._units, tokens)) for tokens in parts]
        examples = [encode(list(itertools.chain(*units)), self.tokenizer) for units in cut]
        moves, confidences = (x[self._layer_index].tolist() for x in self._moves(examples))
        owners = ([n for n, pieces in enumerate(units) for _ in pieces] for units in cut)
        found = zip(owners, moves, confidences, strict=True)
        return [Guess(Move(owner[i], owner[o]), confidence) for owner, (i, o), confidence in found]

    def _units(self, token: str) -> Sequence[str]:
        """Cut a token into what this detector points at, unless it is such a piece already."""
        whole = self.unit == "word" or continues(token)
        if whole or self.tokenizer.frame([token]).words != [[self.tokenizer.unknown]]:
            return [token]
        return self.pipeline.bpe.split_word(token)

    @property
    def _layer_index(self) -> int:
        return self.probe.layers.index(self.layer)

    def _locate(self, examples: Sequence[Example]) -> Tensor:
        device = device_of(self.probe)
        batch = {key: pad([e[key] for e in examples], device) for key in ("source", "starts")}
        with inference(self.probe):
            return self.probe.locate(batch)

    def _moves(self, examples: Sequence[Example]) -> tuple[Indices, Array]:
        """Return each layer's likeliest I and O [layers, examples, 2], and their probability."""

        def best(batch: list[Example]) -> list[list[list[float]]]:
            scores, places = self._locate(batch).max(-1)
            return torch.cat([places, scores.sum(0, True).exp()]).permute(2, 1, 0).tolist()

        reader, pieces = self.probe.reader, search_budget(device_of(self.probe), 4)
        budget = cap_batch_size(pieces, reader.depth + 1, reader.width)
        rows = in_batches(best, examples, lambda example: len(example["source"]), budget)
        found = np.reshape(rows, (-1, len(self.probe.layers), 3)).swapaxes(0, 1)
        return found[..., :2].astype(np.int64), found[..., 2]

    def _distributions(self, examples: Sequence[Example]) -> dict[str, object]:
        """Show the first instance that is nearest to 10 tokens, whatever its outcome."""
        index = min(range(len(examples)), key=lambda i: abs(len(examples[i]["starts"]) - 10))
        scores = self._locate([examples[index]])[:, self._layer_index, 0]
        insert, original = scores.exp().cpu().double().round(decimals=4).tolist()
        return {"line": index + 1, "insert": insert, "original": original}

    def predict(self, xs: Mapping[str, PathLike], folder: PathLike) -> None:
        """Predict for a study's sets of instances.

        For each set, NAME.npy has every layer's moves, NAME.y the chosen layer's, and NAME.json its
        distributions for one instance. choice.json names the layers and their best steps, counts
        the encoder's parameters, and says whether it is causal.
        """
        with replacing(folder) as temporary:
            for name, x in xs.items():
                examples = [encode(tokens, self.tokenizer) for tokens in read_tokens(x)]
                ids = np.concatenate([example["source"] for example in examples])
                warn_of_unknown_pieces((ids == self.tokenizer.unknown).mean(), x)
                moves, _ = self._moves(examples)
                write_tokens(temporary / f"{name}.y", moves[self._layer_index].astype(str))
                write_json(temporary / f"{name}.json", self._distributions(examples))
                np.save(temporary / f"{name}.npy", moves)
            parameters = sum(p.numel() for p in self.probe.reader.parameters())
            choice = {"layers": [*self.probe.layers], "layer": self.layer, "parameters": parameters}
            choice |= {"causal": self.probe.causal, "best_steps": [*self.steps]}
            write_json(temporary / "choice.json", choice)


def load_detector(
    folder: PathLike, device: Device = None, known: Description | None = None
) -> Detector:
    description, text = known or open_folder(folder), Path(folder, TEXT)
    unit = description.get("unit", "word")
    reader: Reader
    if "architecture" in description:
        reader = OwnReader(stored_config(folder, description), description["vocabulary"])
        pipeline, tokenizer = Pipeline.load(text), own_tokenizer(text, unit)
    else:
        from wordorder.probe.pretrained import pretrained_tokenizer, stored_reader

        reader, tokenizer = stored_reader(folder, description), pretrained_tokenizer(text)
        raw = Path(folder, RAW_TEXT)
        pipeline = Pipeline.load(raw) if raw.exists() else _SPACES_ONLY
    # A detector whose folder does not say so was trained on each token's own state alone.
    causal = description.get("causal", False)
    probe = Probe(reader, description["condition"] != "wrd", description["dropout"], causal)
    load_weights(probe, folder, device, None if "architecture" in description else UNSAVED)

    code = pipeline.language.code
    card = Card(f"A detector of moved words in {code}.", code, None).or_stored(description)
    if "unit" not in description:
        logger.warning(
            f"{folder} does not record its unit and its best layer, so it points at words from its "
            "last layer. Run its study again to add these; only a causal encoder's detector is "
            "trained again."
        )
    layer = description["best_layer"] if description.get("layer") == "best" else probe.layers[-1]
    steps = description.get("best_steps") or [description["best_step"]] * len(probe.layers)
    return Detector(Path(folder), card, probe, tokenizer, pipeline, unit, layer, steps)


def predict_sets(model: PathLike, xs: Mapping[str, PathLike], predictions: PathLike) -> None:
    with own_device() as device:
        load_detector(model, device).predict(xs, predictions)
