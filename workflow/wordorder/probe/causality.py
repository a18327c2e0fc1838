"""Find out whether an encoder is causal, by trying it."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from wordorder.components import ENCODERS
from wordorder.config.models import Architecture
from wordorder.probe.detector import OwnReader, Reader

_FIRST_ID, _LENGTH = 5, 8
# States have unit variance. Rounding moves them by less, and even a tiny random model by more.
_TOLERANCE = 1e-4


@contextmanager
def trial(seed: int = 0) -> Iterator[None]:
    """Draw the same random numbers every time, and leave everyone else's as they were."""
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.default_generator.manual_seed(seed)
        yield


def is_causal(reader: Reader) -> bool:
    """Tell whether a token changes later states, but never an earlier one."""
    sentence = torch.arange(_FIRST_ID, _FIRST_ID + _LENGTH)
    # Row i has another token at position i.
    variants = torch.where(torch.eye(_LENGTH, dtype=torch.bool), _FIRST_ID + _LENGTH, sentence)
    with trial():
        states = torch.stack(reader.eval()(torch.cat([sentence[None], variants])))
    changed = (states[:, 1:] - states[:, :1]).abs().amax((0, 3)) > _TOLERANCE
    return bool(changed.triu(1).any() and not changed.tril(-1).any())


def is_causal_config(config: Architecture) -> bool:
    """Try one of our encoders, or a user's."""
    with trial(), ENCODERS.find(config.encoder).blamed("Sublayer"):
        reader = OwnReader(config, _FIRST_ID + _LENGTH + 1)
        # A path whose weights begin at zero would be missed, although training opens it.
        for weights in reader.parameters():
            weights.add_(torch.randn_like(weights) * 0.02)
        return is_causal(reader)
