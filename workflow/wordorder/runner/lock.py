"""One run at a time on a study, and no job that outlives its run.

Each run writes a file of its own, and then reads the others. That needs no `flock`, which Lustre
may lack and NFS may keep to one node.
"""

import os
import shutil
import socket
import subprocess
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass

import psutil

from wordorder.errors import UserError
from wordorder.runner import reaper
from wordorder.util.files import read_json, write_json
from wordorder.util.inputs import STATE

_RUNS = STATE / "runs"
_UNLOCK = "run the same command with --unlock, and then without"


@dataclass(frozen=True)
class _Run:
    token: str
    host: str
    pid: int
    began: float
    on_cluster: bool
    writes: list[str]

    def obstacle(self) -> str | None:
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


def _refuse_rivals(ours: _Run) -> None:
    for path in _RUNS.glob("[!.]*"):
        with suppress(FileNotFoundError):
            if (run := _Run(**read_json(path))) == ours:
                continue
            if not (obstacle := run.obstacle()):
                path.unlink()
            elif shared := sorted({*run.writes} & {*ours.writes}):
                raise UserError(f"Another run is at work on {shared[0]}. {obstacle}")


@contextmanager
def holding(writes: list[str], on_cluster: bool) -> Iterator[None]:
    """Lock these paths. Local jobs that start meanwhile are killed if this process is."""
    token, began = uuid.uuid4().hex, psutil.Process().create_time()
    ours = _Run(token, socket.gethostname(), os.getpid(), began, on_cluster, writes)
    write_json(_RUNS / token, asdict(ours))
    command = [sys.executable, "-P", reaper.__file__, token]
    watching = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
    try:
        _refuse_rivals(ours)
        os.environ[reaper.TOKEN] = token
        yield
    finally:
        watching.kill()
        watching.wait()
        (_RUNS / token).unlink(missing_ok=True)
