"""Stop a run's jobs on SIGTERM or Ctrl-C. Snakemake would wait for them to end."""

import logging
import signal
import threading
import time
from contextlib import suppress
from types import FrameType
from typing import ClassVar

import psutil

GRACE_SECONDS = 5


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
        """Take SIGTERM back from Snakemake's scheduler, which is made just before this event."""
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
