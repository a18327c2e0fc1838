"""Run a training on several devices, with a process for each, which share every update."""

import logging
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Sequence
from datetime import timedelta
from logging.handlers import QueueHandler, QueueListener
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed, multiprocessing
from torch.multiprocessing.spawn import ProcessExitedException, ProcessRaisedException, spawn

from wordorder.components import component_tracebacks
from wordorder.errors import UserError
from wordorder.nn.dataset import Indices
from wordorder.nn.device import use

logger = logging.getLogger("wordorder")
Result = TypeVar("Result")
Work = Callable[[torch.device], Result]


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
    rank: int, work: Work[object], devices: Sequence[torch.device], folder: Path, messages: Any
) -> None:
    torch.set_num_threads(1)
    if rank == 0:
        logger.setLevel(logging.INFO)
        logger.addHandler(QueueHandler(messages))
    device, store = devices[rank], f"file://{folder / 'store'}"
    try:
        with component_tracebacks():
            use(device)
            backend = "nccl" if device.type == "cuda" else "gloo"
            timeout = timedelta(minutes=10)
            distributed.init_process_group(backend, store, timeout, len(devices), rank)
            result = work(device)
    except (UserError, OSError) as error:
        (folder / "user-error").write_text(str(error), encoding="utf-8")
        raise
    if rank == 0:
        torch.save(result, folder / "result")
    distributed.destroy_process_group()


def run_distributed(work: Work[Result], devices: Sequence[torch.device]) -> Result:
    """Run `work` on every device, and return the first one's result: tensors and plain data.

    `work` must be picklable. If one process fails, torch ends the others.
    """
    if len(devices) == 1:
        return work(devices[0])
    if sys.platform == "linux":
        # The process group shares a machine, so it need not listen on any network.
        for library in ("GLOO", "NCCL"):
            os.environ.setdefault(f"{library}_SOCKET_IFNAME", "lo")
    messages = multiprocessing.get_context("spawn").Queue()
    listener = QueueListener(messages, *logger.handlers)
    listener.start()
    with tempfile.TemporaryDirectory() as folder:
        try:
            spawn(_run_rank, (work, devices, Path(folder), messages), len(devices))
        except (ProcessRaisedException, ProcessExitedException) as error:
            if (user_error := Path(folder, "user-error")).exists():
                raise UserError(user_error.read_text(encoding="utf-8")) from None
            if getattr(error, "exit_code", 0) == -signal.SIGKILL:
                raise UserError(
                    "A process of this training was killed, most likely because main memory ran "
                    "out. On a cluster, raise `resources.model_mb`."
                ) from None
            raise
        listener.stop()
        return torch.load(Path(folder, "result"))
