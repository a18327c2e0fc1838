"""The online code length of WRD's labels, given a frozen encoder (Voita and Titov, 2020).

Detectors are trained on growing shares of the training instances, and each encodes the next share.
So the code is short only if a detector needs few instances to learn from the encoder's states.
"""

import itertools
import math
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from wordorder.errors import UserError
from wordorder.nn.batches import Batch, Training, group, load_batch
from wordorder.nn.dataset import Examples, Indices
from wordorder.nn.device import device_of, inference, own_device
from wordorder.nn.train.trainer import Trainer
from wordorder.nn.train.updates import Updater
from wordorder.probe.detection import load_detector
from wordorder.probe.detector import Detectors, Probe
from wordorder.probe.moves import count_legal_moves
from wordorder.util.arrays import Array
from wordorder.util.files import PathLike, read_tokens, replacing

PERCENTAGES = (1, 2, 4, 8, 16, 32, 64, 100)
PATIENCE = 3
CHUNKS = 1000
"""The bits are summed in so many runs of neighbouring instances, for the bootstrap."""


class _OneLayer(Probe):
    """It reports no accuracy, so its weights are chosen by their loss on dev."""

    def __init__(self, trained: Probe, layer: int) -> None:
        super().__init__(trained.reader, True, trained.dropout.p, trained.causal)
        self.layers = [layer]

    def start_afresh(self, seed: int) -> None:
        torch.manual_seed(seed)
        self.detectors = Detectors(1, self.detectors.key.size(-1)).to(device_of(self.reader))

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        return {"loss": super().forward(batch)["loss"]}


def online_bits(
    probe: _OneLayer, train: Examples, dev: Examples, plan: Training, uniform: Array, folder: Path
) -> Array:
    """Give each training instance's bits. The first block is encoded with a `uniform` guess."""
    trainings = len(PERCENTAGES) - 1
    train, dev = probe.keep_states(train, dev, (trainings, trainings), folder)
    order, bits = np.random.default_rng(plan.seed).permutation(len(train)), uniform.copy()
    for start, end in itertools.pairwise(len(train) * p // 100 for p in PERCENTAGES):
        probe.start_afresh(plan.seed)
        seen = train.subset(order[:start])
        # A detector soon overfits a small block, so it is validated after every epoch.
        epoch = len(group(seen.sizes, plan.batch_size, plan.batch_unit))
        own = replace(plan, validate_every=min(epoch, plan.validate_every), patience=PATIENCE)
        Trainer(Updater(probe, seen, own), dev, folder / f"{start}.pt").run()
        block: Indices = order[start:end]
        with inference(probe):
            for rows in group(train.sizes[block], plan.batch_size, plan.batch_unit):
                losses = probe(load_batch(train, block[rows], device_of(probe)))["loss"]
                bits[block[rows]] = losses.cpu().numpy() / math.log(2)
    return bits


def write_code_length(
    model: PathLike, train: PathLike, dev: PathLike, x: PathLike, plan: Training, bits: Path
) -> None:
    """For the layer that a detector reads, write rows of [uniform bits, bits paid, instances]."""
    uniform = np.log2([count_legal_moves(tokens) for tokens in read_tokens(x)])
    if len(uniform) < 100:
        raise UserError("A code length needs at least 100 under `probing.instances.train`.")
    with own_device() as device, tempfile.TemporaryDirectory(dir=bits.parent) as folder:
        detector = load_detector(model, device)
        probe = _OneLayer(detector.probe, detector.layer).to(device)
        paid = online_bits(probe, Examples(train), Examples(dev), plan, uniform, Path(folder))
    rows = np.column_stack([uniform, paid, np.ones_like(paid)])
    with replacing(bits) as temporary, temporary.open("wb") as file:
        np.save(file, [chunk.sum(0) for chunk in np.array_split(rows, min(CHUNKS, len(rows)))])
