"""Several processes that train one model, each on its own device and its share of every update."""

import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, distributed
from torch.multiprocessing.spawn import spawn

from wordorder.nn.dataset import Indices
from wordorder.nn.device import use

Result = TypeVar("Result")


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def size() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def total(tensor: Tensor) -> Tensor:
    """Sum a tensor over the process group, in place."""
    if size() > 1:
        distributed.all_reduce(tensor)
    return tensor


def share(batches: Sequence[Indices]) -> list[tuple[Indices, Indices]]:
    """Return this process's work: batches, each with the examples of it that are ours.

    The process group as a whole does what one process would, so its size changes no setting.
    """
    if len(batches) % size() == 0:
        return [(batch, batch) for batch in batches[rank() :: size()]]
    return [(batch, batch[rank() :: size()]) for batch in batches]


def _run_rank(
    number: int, work: Callable[[torch.device], Result], devices: Sequence[torch.device], store: str
) -> Result:
    use(devices[number])
    distributed.init_process_group(
        "nccl" if devices[number].type == "cuda" else "gloo",
        init_method=f"file://{store}",
        rank=number,
        world_size=len(devices),
        timeout=timedelta(minutes=10),
    )
    try:
        return work(devices[number])
    finally:
        distributed.destroy_process_group()


def _run_other_rank(
    index: int, work: Callable[[torch.device], object], devices: Sequence[torch.device], store: str
) -> None:
    torch.set_num_threads(1)
    _run_rank(index + 1, work, devices, store)


def run_distributed(
    work: Callable[[torch.device], Result], devices: Sequence[torch.device]
) -> Result:
    """Run `work`, which must be picklable, on every device. This process leads, on the first."""
    if len(devices) == 1:
        return work(devices[0])
    if sys.platform == "linux":
        # The process group shares a machine, so it need not listen on any network.
        for library in ("GLOO", "NCCL"):
            os.environ.setdefault(f"{library}_SOCKET_IFNAME", "lo")
    with tempfile.TemporaryDirectory() as folder:
        arguments = (work, devices, str(Path(folder, "store")))
        others = spawn(_run_other_rank, arguments, len(devices) - 1, join=False)
        try:
            result = _run_rank(0, *arguments)
            while not others.join():
                pass
            return result
        finally:
            for process in others.processes:
                process.kill()
