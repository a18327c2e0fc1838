"""Keep Snakemake's record of what made each result beside the results, and trust no clock.

Snakemake keeps its records in `.snakemake/`, takes a result with none for up to date, and looks at
an input's content only if it is newer. It has no setting for these, so this rests on its internals.
"""

import importlib
from pathlib import Path
from typing import Any

from snakemake.persistence import ParamsChange
from snakemake.persistence.file import FilePersistence

from wordorder.util.inputs import content_of

RECORDS = ".records"


def keep_records_in(results: str, ours: tuple[str, ...]) -> None:
    """Call this from the Snakefile. Inputs whose paths start with one of `ours` are not users'."""

    def is_result(path: str) -> bool:
        return path.startswith(f"{results}/")

    class Records(FilePersistence):  # type: ignore[misc]
        def _record_path(self, subject: str, id: str) -> str:
            if subject == self._metadata_path and is_result(id):
                return f"{Path(results, RECORDS, Path(id).relative_to(results))}.json"
            return super()._record_path(subject, id)

        def started(self, job: Any, external_jobid: str | None = None) -> None:
            # What counts is the content that the job starts from, and an old record would lie.
            self._input(job)
            for output in job.output:
                self._delete_record(str(output))
            super().started(job, external_jobid)

        def _input(self, job: Any) -> list[str]:
            paths = super()._input(job)
            return [p if p.startswith(ours) else f"{p} {content_of(str(p))}" for p in paths]

        def has_metadata(self, job: Any) -> bool:
            return any(map(is_result, job.output)) or super().has_metadata(job)

        def software_stack_changed(self, job: Any, file: Any = None) -> Any:
            # Another environment is no reason to download a corpus again.
            counts = any(map(is_result, job.output))
            return super().software_stack_changed(job, file) if counts else ()

        def params_changed(self, job: Any, file: Any = None) -> Any:
            outputs = job.output if file is None else [file]
            if unknown := {f for f in outputs if is_result(f) and self.metadata(f) is None}:
                return ParamsChange(only_old={"no record of what made it"}, files=unknown)
            return super().params_changed(job, file)

    importlib.import_module("snakemake.workflow").FilePersistence = Records  # type: ignore[attr-defined]
