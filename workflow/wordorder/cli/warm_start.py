"""Fork local jobs from one process that has imported torch and Numba, which takes seconds.

Snakemake has no hook for how a script starts, so this rests on its internals. A job with several
threads, or in an environment of its own, starts as usual.
"""

import itertools
import multiprocessing
import multiprocessing.connection
import multiprocessing.forkserver
import os
import runpy
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
_COLD_JOBS = 4
"""A run of so few jobs would not repay the imports."""


def _run_script(path: str, tmpdir: str) -> None:
    os.environ["TMPDIR"] = tempfile.tempdir = tmpdir
    runpy.run_path(path, run_name="__main__")


@contextmanager
def warm_starts() -> Iterator[None]:
    from snakemake.benchmark import benchmarked
    from snakemake.script import PythonScript

    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["wordorder.cli.preload"])
    usual, lock, started = PythonScript.execute_script, threading.Lock(), itertools.count()

    def execute(script: Any, path: str, edit: bool = False) -> None:
        apart = script.conda_env or script.container_img or script.env_modules
        if apart or script.threads > 1 or next(started) < _COLD_JOBS:
            return usual(script, path, edit)
        process = context.Process(target=_run_script, args=(path, script.resources.tmpdir))
        # Starting one process polls the others, and only one thread may read an exit status.
        with lock:
            process.start()
        record = script.bench_record
        with benchmarked(process.pid, record) if record is not None else nullcontext():
            multiprocessing.connection.wait([process.sentinel])
        with lock:
            process.join()
        if process.exitcode:
            raise subprocess.CalledProcessError(process.exitcode, path)

    # Snakemake sets these anew for each job that it starts itself.
    os.environ.update(_ONE_THREAD)
    PythonScript.execute_script = execute
    try:
        yield
    finally:
        PythonScript.execute_script = usual
        # Unless it is waited for, its jobs' CPU time counts for nobody.
        multiprocessing.forkserver._forkserver._stop()  # type: ignore[attr-defined]
