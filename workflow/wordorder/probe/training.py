"""Build and train detectors, in each condition."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from wordorder.nn.folder import TEXT, WEIGHTS, load_weights, read_description
from wordorder.nn.settings import Architecture
from wordorder.nn.train.fitting import Fit, fit
from wordorder.probe.detector import OwnReader, Probe, Reader
from wordorder.probe.translator import load_translator
from wordorder.text.vocabulary import Vocabulary
from wordorder.util.files import PathLike, checksum


def build(description: Mapping[str, Any], text: PathLike, origin: PathLike | None = None) -> Probe:
    """Build a probe. Its encoder has the weights of the model in `origin`, or else random ones."""
    reader: Reader
    if "architecture" in description:
        shape = Architecture.pick(description["architecture"])
        reader = OwnReader(shape, description["vocabulary"])
        if origin:
            translator = load_translator(origin)
            reader.embedding, reader.encoder = translator.source_embedding, translator.encoder
    else:
        from wordorder.probe.pretrained import PretrainedReader

        reader = PretrainedReader(text, origin)
    return Probe(reader, description["condition"] != "wrd", description["dropout"])


def load_probe(folder: PathLike) -> Probe:
    probe = build(read_description(folder), Path(folder, TEXT))
    load_weights(probe, folder)
    return probe


def _own(architecture: Mapping[str, Any], subwords: PathLike) -> dict[str, Any]:
    shape = asdict(Architecture.pick(architecture))
    return {"architecture": shape, "vocabulary": len(Vocabulary.load(subwords))}


def train_detector(
    condition: str,
    job: Fit,
    subwords: PathLike | None = None,
    translator: PathLike | None = None,
    checkpoint: PathLike | None = None,
) -> None:
    """Probe a new encoder over `subwords`, a `translator`'s, or a Hugging Face `checkpoint`."""
    origin = (translator or checkpoint) if condition in ("nmt", "pretrained") else None
    if subwords:
        text, encoder = Path(subwords), _own(job.settings.get("frozen", job.settings), subwords)
    elif translator:
        text = Path(translator, TEXT)
        encoder = _own(read_description(translator)["architecture"], text)
        encoder["weights"] = checksum(Path(translator, WEIGHTS))
    else:
        assert checkpoint
        text = Path(checkpoint, TEXT)
        encoder = {"weights": [checksum(path) for path in sorted(text.parent.glob("[!.]*.*"))]}
    dropout = job.settings.get("dropout", 0.0)
    description = {"kind": "detector", "condition": condition, "dropout": dropout, **encoder}
    fit(partial(build, description, text, origin), job, description, {TEXT: text})
