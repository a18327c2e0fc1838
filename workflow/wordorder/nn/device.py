"""Choose where a network runs, and at what precision."""

import fcntl
import itertools
import logging
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import torch
from torch import nn

logger = logging.getLogger(__name__)


def default_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def device_of(model: nn.Module) -> torch.device:
    return next(model.parameters()).device


@contextmanager
def first_free(locks: list[Path]) -> Iterator[int]:
    """Hold the first of these lock files that is free, waiting if none is, and yield its index."""
    for attempt, (index, lock) in enumerate(itertools.cycle(enumerate(locks))):
        with lock.open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if attempt == len(locks) - 1:
                    logger.info("Waiting for another job to release %s", lock)
                time.sleep(0.1)
            else:
                yield index
                return


def use(device: torch.device) -> None:
    if device.type == "cuda":
        torch.cuda.set_device(device)
        # cuDNN's attention plans anew for every shape, and sentences come in many.
        torch.backends.cuda.enable_cudnn_sdp(False)


@contextmanager
def own_devices(gpus: int) -> Iterator[list[torch.device]]:
    """Yield up to this many GPUs that no other job of this user has, or the CPU if there are none.

    Snakemake counts GPUs but does not hand them out, so jobs agree among themselves.
    """
    if not torch.cuda.is_available():
        yield [torch.device("cpu")]
        return
    cards = [torch.cuda.get_device_properties(i).uuid for i in range(torch.cuda.device_count())]
    folder = Path(tempfile.gettempdir())
    locks = [folder / f"wordorder-{os.getuid()}-{card}.lock" for card in cards]
    with ExitStack() as held:
        # One job chooses at a time, or two could each hold half of what both wait for.
        with first_free([locks[0].with_suffix(".choosing")]):
            wanted = range(min(max(gpus, 1), len(cards)))
            devices = [torch.device("cuda", held.enter_context(first_free(locks))) for _ in wanted]
        use(devices[0])
        yield devices


@contextmanager
def own_device() -> Iterator[torch.device]:
    with own_devices(1) as (device,):
        yield device


def seed_dropout(seed: int, device: torch.device) -> None:
    """Seed one device's generator, which is far quicker than `torch.manual_seed`."""
    (torch.cuda if device.type == "cuda" else torch.default_generator).manual_seed(seed)


def mixed_precision(device: torch.device, cache: bool = False) -> torch.autocast:
    """Compute in bf16 on a GPU that has it, and in full precision anywhere else.

    A `cache` of cast weights would go stale inside a CUDA graph.
    """
    enabled = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(device.type, torch.bfloat16, enabled, cache)


@contextmanager
def inference(model: nn.Module) -> Iterator[None]:
    """Run a model without dropout or gradients."""
    was_training = model.training
    model.eval()
    try:
        with torch.no_grad(), mixed_precision(device_of(model), cache=True):
            yield
    finally:
        model.train(was_training)


def search_budget(device: torch.device, beam: int) -> int:
    """Return how many source tokens to decode at once: a GPU wants many, a CPU's cache few."""
    return (100_000 if device.type == "cuda" else 10_000) // beam
