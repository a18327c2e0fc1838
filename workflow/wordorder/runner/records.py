"""Snakemake's record of what made each result, kept beside the results and by content.

Snakemake keeps its records in `.snakemake/`, takes a result with none for up to date, and compares
modification times. It has no setting for these, so this rests on its internals.
"""

import importlib
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from snakemake.jobs import Job
from snakemake.persistence.file import FilePersistence
from snakemake.settings.enums import RerunTrigger

from wordorder.config.training_key import digest
from wordorder.runner import lock
from wordorder.util.code_hash import code_hash
from wordorder.util.inputs import content_of

RECORDS = ".records"


async def _no_time() -> None:
    return None


async def _no_files(job: Job) -> AsyncIterator[str]:
    for file in list[str]():
        yield file


def _checksums(output: Path) -> dict[str, str]:
    """Map a file, as ".", or each file of a folder to its checksum."""
    files = (path for path in [output, *output.rglob("[!.]*")] if path.is_file())
    return {str(path.relative_to(output)): content_of(path) for path in files}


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
        triggers = self.dag.workflow.rerun_triggers
        if RerunTrigger.PARAMS in triggers:
            # Profiles of earlier releases lack this trigger, since a param held the code's hash.
            self.dag.workflow.dag_settings.rerun_triggers = {*triggers, RerunTrigger.CODE}
        if RerunTrigger.INPUT in triggers:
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

        A training follows its revision instead, and no change of code should fetch a file again.
        """
        if not rule.script or rule.name.startswith(("train_", "download")):
            return None
        return code_hash(Path(str(rule.basedir), rule.script).resolve())

    def _inputs(self, job: Job) -> dict[str, str]:
        """A result counts as it was recorded, since its own job reruns if it has changed since."""
        return {
            path: digest(self._record(path).get("outputs"))
            if self._is_result(path)
            else content_of(path)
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
            if any(content_of(Path(output, name)) != before for name, before in made):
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


def keep_records_in(results: str) -> None:
    Records.results = results
    importlib.import_module("snakemake.workflow").FilePersistence = Records  # type: ignore[attr-defined]
