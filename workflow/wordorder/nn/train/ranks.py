"""Run a process on each device, and bring the failure of any of them to the first."""

import os
import shutil
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from datetime import timedelta
from multiprocessing import connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import TypeVar

import torch
from torch import distributed
from torch.multiprocessing.spawn import spawn

from wordorder.components import blaming_components
from wordorder.errors import UserError
from wordorder.nn.device import use
from wordorder.util.files import read_json, write_json
from wordorder.util.job_log import is_mendable, log_failure

Result = TypeVar("Result")
Work = Callable[[torch.device], Result]

SECONDS_TO_NOTICE = 10.0
"""How long the first process may take to notice that another has failed."""
SECONDS_TO_END = 2.0
"""How long a process may take to end once its connections have closed."""


def _join(number: int, devices: Sequence[torch.device], folder: Path) -> None:
    use(devices[number])
    distributed.init_process_group(
        "nccl" if devices[number].type == "cuda" else "gloo",
        init_method=f"file://{folder / 'store'}",
        rank=number,
        world_size=len(devices),
        timeout=timedelta(minutes=10),
    )


def _follow(index: int, work: Work[object], devices: Sequence[torch.device], folder: Path) -> None:
    number = index + 1
    torch.set_num_threads(1)
    try:
        with blaming_components():
            _join(number, devices, folder)
            work(devices[number])
    except Exception as error:
        mendable = is_mendable(error)
        text = str(error) if mendable else f"Process {number} failed:\n{traceback.format_exc()}"
        write_json(folder / str(number), [mendable, text.rstrip()])
        # The first failure is the cause. Any later one only says that a peer has gone.
        with suppress(FileExistsError):
            (folder / "failure").symlink_to(str(number))
        # Leaving the group in good order would wait for peers that wait for us.
        os._exit(1)
    distributed.destroy_process_group()


def _first_failure(others: Sequence[BaseProcess], folder: Path) -> Exception | None:
    """Wait until one of the processes fails, or all have succeeded."""
    running = {process.sentinel: number for number, process in enumerate(others, 1)}
    while running:
        for number in [running.pop(ended) for ended in connection.wait(list(running))]:  # type: ignore[arg-type]
            process = others[number - 1]
            process.join()
            if not process.exitcode:
                continue
            if (folder / str(number)).exists():
                mendable, text = read_json(folder / "failure")
                return UserError(text) if mendable else RuntimeError(text)
            if process.exitcode == -signal.SIGKILL:
                return UserError(
                    f"Process {number} of this training was killed, most likely because main "
                    "memory ran out. On a cluster, raise `resources.model_mb`."
                )
            return RuntimeError(f"Process {number} ended with status {process.exitcode}.")
    return None


class _Others:
    """The processes after the first, and a thread that watches them."""

    def __init__(self, work: Work[object], devices: Sequence[torch.device], folder: Path) -> None:
        self.failure: Future[Exception | None] = Future()
        self._folder, self._over = folder, threading.Event()
        started = spawn(_follow, (work, devices, folder), len(devices) - 1, join=False)
        self._processes: list[BaseProcess] = started.processes
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def _watch(self) -> None:
        failure = _first_failure(self._processes, self._folder)
        self.failure.set_result(failure)
        # Under NCCL the first process waits inside CUDA, where no exception can reach it.
        if failure and not self._over.wait(SECONDS_TO_NOTICE):
            log_failure(failure)
            self._kill()
            shutil.rmtree(self._folder, ignore_errors=True)
            os._exit(1)

    def _kill(self) -> None:
        for process in self._processes:
            process.kill()

    def stop(self) -> None:
        self._over.set()
        self._kill()
        self._watcher.join()


def _lead(
    work: Work[Result], devices: Sequence[torch.device], folder: Path, others: _Others
) -> Result:
    try:
        _join(0, devices, folder)
        result = work(devices[0])
    except RuntimeError:
        # This may be no more than "Connection closed by peer".
        with suppress(TimeoutError):
            if failure := others.failure.result(SECONDS_TO_END):
                raise failure from None
        raise
    distributed.destroy_process_group()
    if failure := others.failure.result():
        raise failure
    return result


def run_distributed(work: Work[Result], devices: Sequence[torch.device]) -> Result:
    """Run `work`, which must be picklable, on every device. This process leads, on the first."""
    if len(devices) == 1:
        return work(devices[0])
    if sys.platform == "linux":
        # The process group shares a machine, so it need not listen on any network.
        for library in ("GLOO", "NCCL"):
            os.environ.setdefault(f"{library}_SOCKET_IFNAME", "lo")
    with tempfile.TemporaryDirectory() as folder:
        others = _Others(work, devices, Path(folder))
        try:
            return _lead(work, devices, Path(folder), others)
        finally:
            others.stop()
            if distributed.is_initialized() and devices[0].type == "cuda":
                # To destroy it, NCCL would wait for the peers.
                distributed.distributed_c10d._abort_process_group()
            elif distributed.is_initialized():
                distributed.destroy_process_group()
