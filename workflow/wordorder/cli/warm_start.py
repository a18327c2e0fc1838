"""Fork local jobs from one process that has imported torch and Numba, which takes seconds.

Snakemake has no hook for how a script starts, so this rests on its internals. A job with several
threads, or in an environment of its own, starts as usual.
"""

import multiprocessing
import multiprocessing.connection
import multiprocessing.forkserver
import multiprocessing.resource_tracker
import os
import runpy
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from wordorder.util.code_hash import LIBRARY, modules_used

_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
_NETWORKS = LIBRARY / "nn" / "device.py"


def _run_script(path: str, tmpdir: str) -> None:
    os.environ["TMPDIR"] = tempfile.tempdir = tmpdir
    runpy.run_path(path, run_name="__main__")


@contextmanager
def warm_starts() -> Iterator[None]:
    from snakemake.benchmark import benchmarked
    from snakemake.script import PythonScript

    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["wordorder.cli.preload"])
    usual, lock, warm = PythonScript.execute_script, threading.Lock(), threading.Event()

    def execute(script: Any, path: str, edit: bool = False) -> None:
        apart = script.conda_env or script.container_img or script.env_modules or script.threads > 1
        source = Path(script.path.get_path_or_uri(secret_free=True))
        # Until a job has a network, the imports would not be repaid.
        if not apart and _NETWORKS in modules_used(source):
            warm.set()
        if apart or not warm.is_set():
            usual(script, path, edit)
            return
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
        # The tracker that came with it ignores SIGTERM, and would hold up a run that is stopped.
        multiprocessing.resource_tracker._resource_tracker._stop()  # type: ignore[attr-defined]
