"""Run a training on several devices, with a process for each."""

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
from torch import distributed, multiprocessing
from torch.multiprocessing.spawn import ProcessExitedException, ProcessRaisedException, spawn

from wordorder.components import blaming_components
from wordorder.errors import UserError
from wordorder.nn.device import use

logger = logging.getLogger("wordorder")
Result = TypeVar("Result")
Work = Callable[[torch.device], Result]


def _run_rank(
    rank: int, work: Work[object], devices: Sequence[torch.device], folder: Path, messages: Any
) -> None:
    torch.set_num_threads(1)
    if rank == 0:
        logger.setLevel(logging.INFO)
        logger.addHandler(QueueHandler(messages))
    device, store = devices[rank], f"file://{folder / 'store'}"
    try:
        with blaming_components():
            use(device)
            backend = "nccl" if device.type == "cuda" else "gloo"
            distributed.init_process_group(
                backend, store, timedelta(minutes=10), len(devices), rank
            )
            result = work(device)
    except (UserError, OSError) as error:
        (folder / "mendable").write_text(str(error), encoding="utf-8")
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
            if (mendable := Path(folder, "mendable")).exists():
                raise UserError(mendable.read_text(encoding="utf-8")) from None
            if getattr(error, "exit_code", 0) == -signal.SIGKILL:
                raise UserError(
                    "A process of this training was killed, most likely because main memory ran "
                    "out. On a cluster, raise `resources.model_mb`."
                ) from None
            raise
        listener.stop()
        return torch.load(Path(folder, "result"))
