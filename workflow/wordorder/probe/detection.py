"""Run a trained detector over test sets."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wordorder.nn.batches import group, load_batch
from wordorder.nn.dataset import Examples, Indices
from wordorder.nn.device import device_of, inference, own_device, search_budget
from wordorder.probe.detector import Probe
from wordorder.probe.training import load_probe
from wordorder.util.files import PathLike, replacing, write_json, write_tokens


def predict(probe: Probe, examples: Examples) -> Indices:
    """Return each layer's likeliest I and O for each example: [layers, examples, 2]."""
    device = device_of(probe)
    moves = np.empty((len(probe.layers), len(examples), 2), np.int64)
    with inference(probe):
        for batch in group(examples.sizes, search_budget(device, 4)):
            best = probe.locate(load_batch(examples, batch, device)).argmax(-1)
            moves[:, batch] = best.permute(1, 2, 0).cpu().numpy()
    return moves


def best_layer(moves: Indices, examples: Examples) -> int:
    """Return the index of the layer with the most right answers; of equals, the last."""
    fields = examples.padded(np.arange(len(examples)))
    right = (moves == np.hstack([fields["target"], fields["original"]])).all(-1).sum(-1)
    return len(right) - 1 - int(right[::-1].argmax())


def _distributions(probe: Probe, examples: Examples, layer: int) -> dict[str, object]:
    """Show the first instance that is nearest to 10 tokens, whatever its outcome."""
    index = abs(examples.lengths["starts"] - 10).argmin(0, keepdims=True)
    with inference(probe):
        scores = probe.locate(load_batch(examples, index, device_of(probe)))[:, layer, 0]
    insert, original = scores.exp().cpu().double().round(decimals=4).tolist()
    return {"line": index.item() + 1, "insert": insert, "original": original}


def detect(model: PathLike, sets: Sequence[PathLike], folder: PathLike, layer: str) -> None:
    """Predict for each folder of examples. The first is dev, on which the `best` layer is chosen.

    For each set, NAME.npy has every layer's moves, NAME.y the chosen layer's, and NAME.json its
    distributions for one instance. choice.json names the layers,
    and counts the encoder's parameters.
    """
    with own_device() as device, replacing(folder) as temporary:
        probe = load_probe(model).to(device)
        chosen = None if layer == "best" else -1
        for path in map(Path, sets):
            examples = Examples(path)
            moves = predict(probe, examples)
            chosen = best_layer(moves, examples) if chosen is None else chosen
            write_tokens(temporary / f"{path.name}.y", moves[chosen].astype(str))
            write_json(temporary / f"{path.name}.json", _distributions(probe, examples, chosen))
            np.save(temporary / f"{path.name}.npy", moves)
        choice = {"layers": list(probe.layers), "layer": probe.layers[chosen or 0]}
        choice["parameters"] = sum(p.numel() for p in probe.reader.parameters())
        write_json(temporary / "choice.json", choice)
