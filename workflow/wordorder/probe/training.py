"""Train detectors, in each condition.

A description is a training's key. It names `causal` only where that is true, so that every other
detector has the key that the first release gave it.
"""

import logging
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from wordorder.components import ENCODERS
from wordorder.config.models import Architecture
from wordorder.config.training_key import describe_config
from wordorder.nn.batches import group, load_batch
from wordorder.nn.dataset import Examples
from wordorder.nn.device import device_of, inference, search_budget
from wordorder.nn.folder import DETECTOR, TEXT, WEIGHTS, open_folder, read_description
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.train.fitting import Fit, fit
from wordorder.nn.train.selection import Best
from wordorder.nn.weights import load_weights, stored_config
from wordorder.probe.causality import is_causal, is_causal_config, trial
from wordorder.probe.detector import CHECKPOINT, FINGERPRINT, UNSAVED, OwnReader, Probe
from wordorder.text.vocabulary import Vocabulary
from wordorder.util.files import PathLike, checksum, read_json

logger = logging.getLogger(__name__)


def _own_probe(
    config: Architecture,
    vocabulary: int,
    frozen: bool,
    dropout: float,
    causal: bool,
    translator: PathLike | None,
) -> Probe:
    reader = OwnReader(config, vocabulary)
    if translator:
        model = Seq2Seq(config, read_description(translator)["vocabularies"])
        load_weights(model, translator)
        reader.embedding, reader.encoder = model.source_embedding, model.encoder
    return Probe(reader, frozen, dropout, causal)


def _pretrained_probe(checkpoint: PathLike, weights: bool, dropout: float, causal: bool) -> Probe:
    from wordorder.probe.pretrained import PretrainedReader

    return Probe(PretrainedReader(checkpoint, weights), True, dropout, causal)


def _layer_accuracies(probe: Probe, dev: Examples) -> list[float]:
    device, right = device_of(probe), torch.zeros(len(probe.layers))
    with inference(probe):
        for indices in group(dev.sizes, search_budget(device, 4)):
            sums = probe(load_batch(dev, indices, device))
            right += torch.stack([sums[f"accuracy_{n}"].sum() for n in probe.layers]).cpu()
    return (right / len(dev)).tolist()


def _examine(fitting: Fit, probe: Probe, bests: list[Best], **facts: object) -> dict[str, object]:
    """The best layer has the most right answers on dev; of equals, it is the last."""
    if len(bests) < len(probe.layers):
        logger.warning(
            "These detectors are from the first release, so their layers share one best step. For "
            f"one each, delete {fitting.checkpoints} and {fitting.folder}, and run again."
        )
        accuracies = _layer_accuracies(probe, Examples(fitting.dev))
        bests = [bests[0]._replace(accuracy=accuracy) for accuracy in accuracies]
    steps = [each.step for each in bests]
    best = max(range(len(bests)), key=lambda index: (bests[index].accuracy, index))
    layers = {"layers": list(probe.layers), "best_layer": probe.layers[best]}
    return {
        **layers,
        "best_step": steps[best],
        "best_steps": steps,
        "causal": probe.causal,
        **facts,
    }


def _train_own(
    condition: str,
    config: Architecture,
    text: PathLike,
    dropout: float,
    fitting: Fit,
    translator: PathLike | None = None,
) -> None:
    size = len(Vocabulary.load(text))
    description = {"kind": DETECTOR, "condition": condition, "dropout": dropout}
    description |= {"architecture": describe_config(config), "vocabulary": size}
    if translator:
        description["weights"] = checksum(Path(translator, WEIGHTS))
    if causal := is_causal_config(config):
        description["causal"] = True
    build = partial(_own_probe, config, size, condition != "wrd", dropout, causal, translator)
    encoder = ENCODERS.find(config.encoder)
    fit(build, fitting, description, [encoder], {TEXT: text}, partial(_examine, fitting))


def probe_new_encoder(
    condition: str, config: Architecture, subwords: PathLike, dropout: float, fitting: Fit
) -> None:
    """The encoder learns with its detector (`wrd`), or stays as it began (`untrained`)."""
    _train_own(condition, config, subwords, dropout, fitting)


def probe_translator(translator: PathLike, dropout: float, fitting: Fit) -> None:
    config = stored_config(translator, open_folder(translator))
    _train_own("nmt", config, Path(translator, TEXT), dropout, fitting, translator)


def probe_checkpoint(condition: str, checkpoint: PathLike, dropout: float, fitting: Fit) -> None:
    """Probe a Hugging Face model (`pretrained`), or its twin with random weights (`untrained`)."""
    from wordorder.nn.pretrained import ORIGIN
    from wordorder.probe.pretrained import PretrainedReader

    text, files = Path(checkpoint, TEXT), sorted(Path(checkpoint).glob("[!.]*.*"))
    weights = list(map(checksum, files))
    description = {"kind": DETECTOR, "condition": condition, "dropout": dropout, "weights": weights}
    with trial():
        if causal := is_causal(PretrainedReader(checkpoint)):
            description["causal"] = True
    build = partial(_pretrained_probe, checkpoint, condition == "pretrained", dropout, causal)
    versions = " ".join(f"{name}=={version(name)}" for name in ("torch", "transformers"))

    def examine(probe: Any, bests: list[Best]) -> dict[str, object]:
        facts = {FINGERPRINT: probe.reader.fingerprint(), "drawn_with": versions}
        return _examine(fitting, probe, bests, **facts, **read_json(text / ORIGIN))

    linked = {TEXT: text} | ({CHECKPOINT: Path(checkpoint)} if condition == "pretrained" else {})
    fit(build, fitting, description, [], linked, examine, UNSAVED)
