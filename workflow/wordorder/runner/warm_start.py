"""Fork local jobs from one process that has imported torch and Numba, which takes seconds.

Snakemake has no hook for how a script starts, so this rests on its internals. A job with several
threads, or in an environment of its own, starts as usual, and so do all if the server cannot start.
"""

import multiprocessing
import multiprocessing.connection
import multiprocessing.forkserver
import multiprocessing.resource_tracker
import multiprocessing.util
import os
import runpy
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

from wordorder.util.code_hash import LIBRARY, modules_used

_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
_LONGEST_TMPDIR = 70  # A socket's whole path may have 108 bytes.
_NETWORKS = LIBRARY / "nn" / "device.py"
_PRELOADED = "wordorder.runner.preload"


def preload_transformers() -> None:
    """Spare each job that opens a checkpoint three seconds more. Call it before any job starts."""
    multiprocessing.set_forkserver_preload([_PRELOADED, "transformers.modeling_utils"])


def _run_script(path: str, tmpdir: str) -> None:
    os.environ["TMPDIR"] = tempfile.tempdir = tmpdir
    runpy.run_path(path, run_name="__main__")


@contextmanager
def warm_starts() -> Iterator[None]:
    from snakemake.benchmark import benchmarked
    from snakemake.logging import logger
    from snakemake.script import PythonScript

    if len(tempfile.gettempdir()) > _LONGEST_TMPDIR:
        # The folder for the server's socket is chosen once, so choose it now.
        with suppress(OSError), patch.object(tempfile, "tempdir", "/tmp"):
            multiprocessing.util.get_temp_dir()
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([_PRELOADED])
    usual, lock = PythonScript.execute_script, threading.Lock()
    warm, broken = threading.Event(), threading.Event()

    def execute(script: Any, path: str, edit: bool = False) -> None:
        apart = script.conda_env or script.container_img or script.env_modules or script.threads > 1
        source = Path(script.path.get_path_or_uri(secret_free=True))
        # Until a job has a network, the imports would not be repaid.
        if not apart and _NETWORKS in modules_used(source):
            warm.set()
        process = context.Process(target=_run_script, args=(path, script.resources.tmpdir))
        if not apart and warm.is_set() and not broken.is_set():
            try:
                # Starting one process polls the others, and only one thread may read a status.
                with lock:
                    process.start()
            except (OSError, EOFError) as error:
                logger.warning(f"The warm start failed ({error}), so jobs start more slowly.")
                broken.set()
        if process.pid is None:
            usual(script, path, edit)
            return
        record = script.bench_record
        with benchmarked(process.pid, record) if record is not None else nullcontext():
            multiprocessing.connection.wait([process.sentinel])
        with lock:
            process.join()
        if process.exitcode:
            raise subprocess.CalledProcessError(process.exitcode, path)

    # Snakemake sets these anew for each job that it starts itself.
    os.environ.update(_ONE_THREAD)
    try:
        with patch.object(PythonScript, "execute_script", execute):
            yield
    finally:
        # Unless it is waited for, its jobs' CPU time counts for nobody.
        multiprocessing.forkserver._forkserver._stop()  # type: ignore[attr-defined]
        # The tracker that came with it ignores SIGTERM, and would hold up a run that is stopped.
        multiprocessing.resource_tracker._resource_tracker._stop()  # type: ignore[attr-defined]
