"""One run at a time on a study, and no job that outlives its run or ignores Ctrl-C.

Each run writes a file of its own, and then reads the others. That needs no `flock`, which Lustre
may lack and NFS may keep to one node.
"""

import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from types import FrameType
from typing import ClassVar

import psutil

from wordorder.errors import UserError
from wordorder.runner import reaper
from wordorder.util.files import STATE, read_json, write_json

_RUNS = STATE / "runs"
_UNLOCK = "run the same command with --unlock, and then without"
GRACE_SECONDS = 5


@dataclass(frozen=True)
class _Run:
    token: str
    host: str
    pid: int
    began: float
    on_cluster: bool
    writes: list[str]

    def why_active(self) -> str | None:
        """Say why this run may still be writing, if it may."""
        if self.host != socket.gethostname():
            return f"It was started on {self.host}. Wait for it or, if it is gone, {_UNLOCK}."
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            # A later process may have the same id. The clock may have been set a little since.
            same = abs(process.create_time() - self.began) < 60
            if same and process.status() != psutil.STATUS_ZOMBIE:
                return f"Wait for it: it is process {self.pid}."
        if jobs := [str(job.pid) for job in reaper.jobs_of(self.token)]:
            return f"It was killed, but some of its jobs live on. End them: kill {' '.join(jobs)}"
        if self.on_cluster:
            return f"It was killed, but its jobs on the cluster may live. Cancel them, {_UNLOCK}."
        return None


def clear() -> None:
    shutil.rmtree(_RUNS, ignore_errors=True)


def _refuse_conflicts(ours: _Run) -> None:
    for path in _RUNS.glob("[!.]*"):
        with suppress(FileNotFoundError):
            if (run := _Run(**read_json(path))) == ours:
                continue
            if not (why_active := run.why_active()):
                path.unlink()
            elif shared := sorted({*run.writes} & {*ours.writes}):
                raise UserError(f"Another run is at work on {shared[0]}. {why_active}")


@contextmanager
def holding(writes: list[str], on_cluster: bool) -> Iterator[None]:
    """Lock these paths. Local jobs that start meanwhile are killed if this process is."""
    token, began = uuid.uuid4().hex, psutil.Process().create_time()
    ours = _Run(token, socket.gethostname(), os.getpid(), began, on_cluster, writes)
    write_json(_RUNS / token, asdict(ours))
    command = [sys.executable, "-P", reaper.__file__, token]
    watching = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
    try:
        _refuse_conflicts(ours)
        os.environ[reaper.TOKEN] = token
        yield
    finally:
        watching.kill()
        watching.wait()
        (_RUNS / token).unlink(missing_ok=True)


class Stopper(logging.Filter):
    """Ends this process's descendants, and interrupts Snakemake, which cancels a cluster's jobs."""

    signal: ClassVar[int | None] = None
    """The one that stopped the run, if any has."""

    def __init__(self, local: bool) -> None:
        super().__init__()
        self._local = local
        self._since = 0.0
        self._jobs: set[psutil.Process] = set()
        self._over = threading.Event()
        self._sweeper = threading.Thread(target=self._sweep, daemon=True)

    def listen(self) -> None:
        signal.signal(signal.SIGTERM, self._stop)
        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
            signal.signal(signal.SIGINT, self._stop)

    def filter(self, record: logging.LogRecord) -> bool:
        """Reinstall our SIGTERM handler, which Snakemake's scheduler has just replaced."""
        if getattr(record, "event", None) == "run_info":
            self.listen()
        return True

    def wait(self) -> None:
        """Return once no stopped job is left, so that none works on beside a rerun."""
        self._over.set()
        if self._sweeper.is_alive():
            self._sweeper.join()

    def _stop(self, number: int, frame: FrameType | None) -> None:
        if self._over.is_set():
            return
        if self.signal is None:
            Stopper.signal, self._since = number, time.monotonic()
            self._terminate()
            self._sweeper.start()
        elif not self._overdue():
            # `timeout` and `make` send a second signal, which would cut the cancelling short.
            return
        raise KeyboardInterrupt

    def _overdue(self) -> bool:
        return time.monotonic() - self._since > GRACE_SECONDS

    def _terminate(self) -> None:
        for process in set(psutil.Process().children(recursive=True)) - self._jobs:
            self._jobs.add(process)
            with suppress(psutil.Error):
                process.terminate()

    def _sweep(self) -> None:
        while True:
            time.sleep(0.1)
            # A job may have been about to start. On a cluster, a new process is the cancel command.
            if self._local:
                self._terminate()
            left = list(filter(_alive, self._jobs))
            if self._overdue():
                for process in left:
                    with suppress(psutil.Error):
                        process.kill()
            if self._over.is_set() and (not left or self._overdue()):
                return


def _alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
