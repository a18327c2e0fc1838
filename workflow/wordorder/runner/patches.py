"""Every change that wordorder makes to Snakemake's internals.

- The records of what made each result lie beside the results, and compare files by content.
  Snakemake would keep them in `.snakemake/`, and compare modification times.
- `--until` may name a rule and also one that follows it.
- A job that can use many cores takes those that the trainings leave.
- Every rule gets a log and a benchmark.
- Local jobs are forked from one process that has imported torch and Numba, which saves seconds. A
  job with several threads, or in an environment of its own, starts as usual.
"""

import importlib
import multiprocessing
import multiprocessing.connection
import multiprocessing.forkserver
import multiprocessing.resource_tracker
import multiprocessing.util
import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, ClassVar
from unittest.mock import patch

import psutil
from snakemake.api import WorkflowApi  # noqa: F401 (Snakemake imports itself in a circle otherwise)
from snakemake.benchmark import benchmarked
from snakemake.dag import DAG
from snakemake.jobs import Job
from snakemake.logging import logger
from snakemake.persistence.file import FilePersistence
from snakemake.scheduling.job_scheduler import JobScheduler
from snakemake.script import PythonScript
from snakemake.settings.enums import RerunTrigger

from wordorder.config.training_key import digest
from wordorder.plan.networks import LONG
from wordorder.runner import lock
from wordorder.util.code_hash import code_hash
from wordorder.util.files import cached_checksum
from wordorder.util.parallel import run_script

RECORDS = ".records"
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
_MAX_TMPDIR_LEN = 70  # A socket's whole path may have 108 bytes.
_SAMPLING_SECONDS = "snakemake.benchmark.BENCHMARK_INTERVAL_SHORT"
_FORKING = threading.Event()


async def _no_time() -> None:
    return None


async def _no_files(job: Job) -> AsyncIterator[str]:
    for file in list[str]():
        yield file


def _checksums(output: Path) -> dict[str, str]:
    """Map a file, as ".", or each file of a folder to its checksum."""
    files = (path for path in [output, *output.rglob("[!.]*")] if path.is_file())
    return {str(path.relative_to(output)): cached_checksum(path) for path in files}


class Records(FilePersistence):  # type: ignore[misc]
    """Adds `inputs` and `outputs` to each result's record: the checksums that its job saw."""

    results: ClassVar[str]
    # Snakemake's own choice imports pandas, in case a param is a table. None is.
    _serialize_param = FilePersistence._serialize_param_builtin

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.max_checksum_file_size = 0  # Snakemake would hash each input again for every job.
        self._started_from: dict[Job, dict[str, str]] = {}
        Job.outputs_older_than_script_or_notebook = _no_files
        if RerunTrigger.INPUT in self.dag.workflow.rerun_triggers:
            Job.output_mintime = property(lambda job: _no_time())

    def _is_result(self, path: str) -> bool:
        return path.startswith(f"{self.results}/")

    def _record_path(self, subject: str, id: str) -> str:
        if subject == self._metadata_path and self._is_result(id):
            return f"{Path(self.results, RECORDS, Path(id).relative_to(self.results))}.json"
        return super()._record_path(subject, id)

    def _record(self, path: str) -> dict[str, Any]:
        return self._io_read(self._metadata_path, str(path))

    def _code(self, rule: Any) -> str | None:
        """Hash a rule's script and all that it imports.

        Trainings use declared versions instead, and downloads do not depend on code.
        """
        if not rule.script or rule.name.startswith(("train_", "download")):
            return None
        script = Path(str(rule.basedir), rule.script).resolve()
        return code_hash(script, *rule.params.get("call", ()))

    def _inputs(self, job: Job) -> dict[str, str]:
        """Checksum a job's inputs. For a result, use its record: if it was edited, it is remade."""
        return {
            path: digest(self._record(path).get("outputs"))
            if self._is_result(path)
            else cached_checksum(path)
            for path in map(str, job.input)
        }

    def started(self, job: Job, external_jobid: str | None = None) -> None:
        self._started_from[job] = self._inputs(job)
        self._code(job.rule)  # Hashed once, and before it can be edited under the running job.
        for output in job.output:
            self._delete_record(str(output))
        super().started(job, external_jobid)

    async def finished(self, job: Job) -> None:
        await super().finished(job)
        for output in filter(self._is_result, map(str, job.output)):
            if record := self._record(output):
                record["inputs"] = self._started_from.get(job) or self._inputs(job)
                record["outputs"] = _checksums(Path(output))
                self._io_write(self._metadata_path, record, output)

    def changes(self, job: Job) -> Iterator[str]:
        """Say how a job's files differ from its records. A file that was deleted does not."""
        inputs = self._inputs(job)
        for output in filter(self._is_result, map(str, job.output)):
            if "outputs" not in (record := self._record(output)):
                yield f"{output} is from another release, or has no record"
                continue
            if inputs.keys() != record["inputs"].keys():
                yield f"{job.rule.name} has other input files"
            for path, before in record["inputs"].items():
                if inputs.get(path) and inputs[path] != before:
                    yield f"{path} has changed"
            made = record["outputs"].items() if Path(output).exists() else ()
            if any(cached_checksum(Path(output, name)) != before for name, before in made):
                yield f"{output} has changed since it was made"

    def input_changed(self, job: Job, file: Any = None) -> Any:
        changed = any(self.changes(job))
        return changed if file else list(job.output) * changed

    def has_metadata(self, job: Job) -> bool:
        return any(map(self._is_result, job.output)) or super().has_metadata(job)

    def software_stack_changed(self, job: Job, file: Any = None) -> Any:
        # Another environment is no reason to download a corpus again.
        counts = any(map(self._is_result, job.output))
        return super().software_stack_changed(job, file) if counts else ()

    @contextmanager
    def lock(self) -> Iterator[None]:
        workflow = self.dag.workflow
        if workflow.local_exec:
            # This limit is for a cluster's sake, and its timers would only slow local jobs.
            workflow.scheduling_settings.max_jobs_per_timespan = None
        downloads = (str(path) for path in self.all_outputfiles() if not self._is_result(path))
        with lock.holding([self.results, *downloads], on_cluster=not workflow.local_exec):
            yield

    def cleanup_locks(self) -> None:
        lock.clear()
        super().cleanup_locks()


_set_until_jobs, _select_jobs = DAG.set_until_jobs, JobScheduler.job_selector


def _cut_at_until(dag: Any) -> None:
    """Cut the DAG, then forget the names, which would keep the later of two from starting."""
    _set_until_jobs(dag)
    dag.untilrules, dag.untilfiles = set(), set()


def _select_wide_jobs_first(scheduler: Any, jobs: Iterable[Any]) -> list[Any]:
    """Start a multi-core job on the cores left, which Snakemake would give to more trainings."""
    trainings = [job for job in list(scheduler.running) if job.priority == LONG]
    left = scheduler.workflow.cores - sum(job.threads for job in trainings) if trainings else 0
    wide = [job for job in jobs if job.priority != LONG and job.threads > left > 0]
    is_its_turn = scheduler.workflow.local_exec and scheduler.resources["_cores"] == left
    first = wide[:1] if is_its_turn else []
    for job in first:
        job.resources.__dict__["_cores"] = job.scheduler_resources["_cores"] = left
    return (first and _select_jobs(scheduler, first)) or _select_jobs(scheduler, jobs)


def complete_rules(workflow: Any, out: str, conda: str, resources: Mapping[str, object]) -> None:
    """Give each rule a log, a benchmark, and these defaults for what it leaves unsaid."""
    asked = workflow.resource_settings._parsed_overwrite_resources
    for rule in filter(lambda rule: rule.script, workflow.rules):
        wildcards = re.findall(r"(\{\w+)[,}]", rule.output[0])
        name = f"{rule.name}/{'}.'.join(wildcards)}}}" if wildcards else rule.name
        if not rule.log:
            rule.log_modifier = rule.output_modifier
            rule.set_log(f"{out}/logs/{name}.log")
        if not rule.ruleinfo.localrule:
            rule.benchmark_modifier = rule.output_modifier
            rule.benchmark = f"{out}/benchmarks/{name}.tsv"
        rule.conda_env = rule.conda_env or conda
        if not rule.ruleinfo.resources:
            rule.resources.update({**resources, **asked.get(rule.name, {})})


def patch_snakemake(results: str) -> None:
    Records.results = results
    DAG.set_until_jobs, JobScheduler.job_selector = _cut_at_until, _select_wide_jobs_first
    importlib.import_module("snakemake.workflow").FilePersistence = Records  # type: ignore[attr-defined]


def choose_preloads(environments: set[str]) -> None:
    """Fork a run's jobs only if some need torch, since the imports would otherwise not pay off."""
    if environments & {"torch", "hf"}:
        more = ["transformers.modeling_utils"] if "hf" in environments else []
        multiprocessing.set_forkserver_preload(["wordorder.runner.preload", *more])
        _FORKING.set()


def _wait(process: Any, record: Any) -> None:
    """Sampling a job's memory is slow, so a job that ends within a second is only timed."""
    began, ended = time.monotonic(), partial(multiprocessing.connection.wait, [process.sentinel])
    if record and not ended(1):
        with suppress(psutil.NoSuchProcess), benchmarked(process.pid, record):
            ended()
    ended()
    if record:
        record.running_time, record.process_gone = time.monotonic() - began, True


@contextmanager
def warm_starts() -> Iterator[None]:
    if len(tempfile.gettempdir()) > _MAX_TMPDIR_LEN:
        # The folder for the server's socket is chosen once, so choose it now.
        with suppress(OSError), patch.object(tempfile, "tempdir", "/tmp"):
            multiprocessing.util.get_temp_dir()
    context = multiprocessing.get_context("forkserver")
    execute_plainly, lock = PythonScript.execute_script, threading.Lock()

    def execute(script: Any, path: str, edit: bool = False) -> None:
        needs_own_process = (
            script.conda_env or script.container_img or script.env_modules or script.threads > 1
        )
        process = context.Process(target=run_script, args=(path, script.resources.tmpdir))
        if not needs_own_process and _FORKING.is_set():
            try:
                # Starting one process polls the others, and only one thread may read a status.
                with lock:
                    process.start()
            except (OSError, EOFError) as error:
                logger.warning(f"The warm start failed ({error}), so jobs start more slowly.")
                _FORKING.clear()
        if process.pid is None:
            execute_plainly(script, path, edit)
            return
        _wait(process, script.bench_record)
        with lock:
            process.join()
        if process.exitcode:
            raise subprocess.CalledProcessError(process.exitcode, path)

    # Snakemake sets these anew for each job that it starts itself.
    os.environ.update(_ONE_THREAD)
    try:
        with patch.object(PythonScript, "execute_script", execute), patch(_SAMPLING_SECONDS, 2):
            yield
    finally:
        # Wait for the fork server, or its jobs' CPU time is missing from this process's total.
        multiprocessing.forkserver._forkserver._stop()  # type: ignore[attr-defined]
        # The tracker that came with it ignores SIGTERM, and would hold up a run that is stopped.
        multiprocessing.resource_tracker._resource_tracker._stop()  # type: ignore[attr-defined]
