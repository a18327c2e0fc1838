"""Train detectors, in each condition."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import torch

from wordorder.components import ENCODERS
from wordorder.config.models import Architecture
from wordorder.config.training_key import describe_config, digest
from wordorder.nn.batches import group, load_batch
from wordorder.nn.dataset import Examples
from wordorder.nn.device import device_of, inference, search_budget
from wordorder.nn.folder import DETECTOR, TEXT, WEIGHTS, open_folder, read_description
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.train.fitting import Fit, fit
from wordorder.nn.train.trainer import Best
from wordorder.nn.weights import load_weights, save_weights, stored_config
from wordorder.probe.detector import CHECKPOINT, RANDOM_ENCODER, UNSAVED, OwnReader, Probe, Reader
from wordorder.text.subwords import Vocabulary
from wordorder.util.files import PathLike, checksum, read_json, replacing

_FIRST_ID, _LENGTH = 5, 8
# States have unit variance. This lies above rounding error, and below any real effect.
_TOLERANCE = 1e-4


@contextmanager
def seeded(seed: int = 0) -> Iterator[None]:
    """Seed torch's generator for this block, and restore its state afterwards."""
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.default_generator.manual_seed(seed)
        yield


def is_causal(reader: Reader) -> bool:
    """Tell whether a token changes later states, but never an earlier one."""
    sentence = torch.arange(_FIRST_ID, _FIRST_ID + _LENGTH)
    # Row i has another token at position i.
    variants = torch.where(torch.eye(_LENGTH, dtype=torch.bool), _FIRST_ID + _LENGTH, sentence)
    with seeded():
        states = torch.stack(reader.eval()(torch.cat([sentence[None], variants])))
    changed = (states[:, 1:] - states[:, :1]).abs().amax((0, 3)) > _TOLERANCE
    return bool(changed.triu(1).any() and not changed.tril(-1).any())


def is_causal_config(config: Architecture) -> bool:
    """Tell whether the config's encoder, built-in or a user's, is causal."""
    with seeded(), ENCODERS.find(config.encoder).reporting_errors("Sublayer"):
        reader = OwnReader(config, _FIRST_ID + _LENGTH + 1)
        # Add noise, or a path whose weights start at zero would go unnoticed.
        for weights in reader.parameters():
            weights.add_(torch.randn_like(weights) * 0.02)
        return is_causal(reader)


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


def _pretrained_probe(
    checkpoint: PathLike, baseline: Path | None, dropout: float, causal: bool
) -> Probe:
    from wordorder.probe.pretrained import PretrainedReader

    reader = PretrainedReader(checkpoint, weights=not baseline)
    if baseline:
        load_weights(reader, baseline)
    return Probe(reader, True, dropout, causal)


def _layer_accuracies(probe: Probe, dev: Examples) -> list[float]:
    device, right = device_of(probe), torch.zeros(len(probe.layers))
    with inference(probe):
        for indices in group(dev.sizes, search_budget(device, 4)):
            sums = probe(load_batch(dev, indices, device))
            right += torch.stack([sums[f"accuracy_{n}"].sum() for n in probe.layers]).cpu()
    return (right / len(dev)).tolist()


def _examine(dev: PathLike, probe: Probe, bests: list[Best], **facts: object) -> dict[str, object]:
    """Describe a trained probe. The best layer is the most accurate on dev, or the last of ties."""
    if len(bests) < len(probe.layers):  # A checkpoint of format 1 has one best step for all.
        bests = [bests[0]._replace(accuracy=a) for a in _layer_accuracies(probe, Examples(dev))]
    steps = [each.step for each in bests]
    best = max(range(len(bests)), key=lambda index: (bests[index].accuracy, index))
    layers = {"layers": list(probe.layers), "best_layer": probe.layers[best]}
    return layers | {"best_step": steps[best], "best_steps": steps, "causal": probe.causal, **facts}


def train_detector(
    condition: str,
    config: Architecture | None,
    dropout: float,
    fitting: Fit,
    subwords: Path | None = None,
    translator: Path | None = None,
    checkpoint: Path | None = None,
) -> None:
    """Probe a new encoder that reads these `subwords`, a `translator`'s, or a `checkpoint`."""
    if checkpoint:
        return _probe_checkpoint(condition, checkpoint, dropout, fitting)
    if translator:
        config, subwords = stored_config(translator, open_folder(translator)), translator / TEXT
    assert config
    assert subwords
    size = len(Vocabulary.load(subwords))
    description = {"kind": DETECTOR, "condition": condition, "dropout": dropout}
    description |= {"architecture": describe_config(config), "vocabulary": size}
    if translator:
        description["weights"] = checksum(Path(translator, WEIGHTS))
    if causal := is_causal_config(config):
        description["causal"] = True
    build = partial(_own_probe, config, size, condition != "wrd", dropout, causal, translator)
    encoder = ENCODERS.find(config.encoder)
    examine = partial(_examine, fitting.dev)
    return fit(build, fitting, description, [encoder], {TEXT: subwords}, examine)


def _probe_checkpoint(condition: str, checkpoint: PathLike, dropout: float, fitting: Fit) -> None:
    """Probe a Hugging Face model (`pretrained`), or a copy with random weights (`untrained`)."""
    from wordorder.nn.pretrained import ORIGIN
    from wordorder.probe.pretrained import PretrainedReader

    text, files = Path(checkpoint, TEXT), sorted(Path(checkpoint).glob("[!.]*.*"))
    weights = list(map(checksum, files))
    description = {"kind": DETECTOR, "condition": condition, "dropout": dropout, "weights": weights}
    with seeded():
        if causal := is_causal(PretrainedReader(checkpoint)):
            description["causal"] = True
    baseline = None
    if condition == "untrained":
        # The random weights are stored, since another torch may draw others from the same seed.
        key = digest([weights, fitting.plan.seed])
        baseline = Path(fitting.checkpoints, f"{RANDOM_ENCODER}-{key}")
        if not baseline.exists():
            with seeded(fitting.plan.seed), replacing(baseline) as folder:
                folder.mkdir()
                save_weights(PretrainedReader(checkpoint, weights=False), folder)
    build = partial(_pretrained_probe, checkpoint, baseline, dropout, causal)
    encoder = {RANDOM_ENCODER: baseline} if baseline else {CHECKPOINT: Path(checkpoint)}
    examine = partial(_examine, fitting.dev, **read_json(text / ORIGIN))
    fit(build, fitting, description, [], {TEXT: text, **encoder}, examine, UNSAVED)
