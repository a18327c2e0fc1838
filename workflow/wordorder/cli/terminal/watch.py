"""The Snakefile's end of the terminal: read the plan off the DAG. It needs only Snakemake."""

import logging
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger
from snakemake.settings.enums import Quietness

from wordorder.cli.plan import Plan, PlannedJob, PlannedTraining
from wordorder.cli.terminal.closing import where_to_look
from wordorder.cli.terminal.retraining import causes, retraining
from wordorder.config.sections import Study
from wordorder.util.job_log import printable, stamp

PLUGIN = "wordorder"


def read_plan(dag: Any, study: Study, out: str, trainings: Sequence[PlannedTraining]) -> Plan:
    by_output = {training.output: training for training in trainings}
    # A target's own job runs nothing.
    needed = {job for job in dag.needrun_jobs() if job.output}
    jobs = []
    for level in dag.toposorted(needed):
        for job in sorted(level, key=dag.jobid):
            training = by_output.get(str(job.output[0]))
            log = Path(job.log[0]).absolute() if job.log else None
            planned = PlannedJob(
                id=dag.jobid(job),
                name=" ".join([job.rule.name, *job.wildcards_dict.values()]),
                stage=Path(job.rule.snakefile).stem,
                purpose=(job.rule.docstring or "").strip().partition("\n")[0],
                threads=job.threads,
                takes_gpu=bool(job.resources.get("gpu") or job.resources.get("local_gpus")),
                after=[dag.jobid(other) for other in dag.dependencies[job] if other in needed],
                log=log,
                old_log=stamp(log),
                training=training,
                causes=causes(dag, job) if training and not training.certain else [],
            )
            jobs.append(planned)
    with_report = any(f"{out}/report.html" in job.output for job in dag.jobs)
    return Plan(study, Path(out).absolute(), jobs, with_report)


class Watcher(logging.Handler):
    """Logs the plan for `wordorder run`. Under Snakemake's own output, it has the last word.

    Snakemake has no hook for a dry run, or for when nothing is to be done, but it logs both.
    `when_idle` stands in for `onsuccess` in the second case.
    """

    def __init__(
        self,
        workflow: Any,
        study: Study,
        out: str,
        trainings: Sequence[PlannedTraining],
        when_idle: Callable[[], None],
    ) -> None:
        super().__init__()
        self._workflow, self._when_idle = workflow, when_idle
        self._read = lambda: read_plan(workflow.dag, study, out, trainings)
        self._plan: Plan | None = None
        self._succeeded = False
        if workflow.is_main_process:
            logger.addHandler(self)

    def succeeded(self) -> None:
        self._succeeded = True

    def emit(self, record: logging.LogRecord) -> None:
        idle = record.msg == NOTHING_TO_BE_DONE_MSG
        if self._plan or not (idle or getattr(record, "event", None) == "run_info"):
            return
        self._plan = self._read()
        dry = self._workflow.dryrun
        if idle and not dry:
            if not self._workflow.execution_settings.no_hooks:
                self._when_idle()
            self.succeeded()
        lines = [] if dry else retraining(self._plan, dry=False)
        logger.info(printable("\n".join(lines)), extra={"plan": self._plan})

    def close(self) -> None:
        super().close()
        plan, self._plan = self._plan, None
        settings = self._workflow.output_settings
        if not plan or PLUGIN in settings.log_handler_settings:
            return
        if self._workflow.dryrun:
            for line in retraining(plan, dry=True):
                print(printable(line))
        elif self._succeeded and Quietness.ALL not in (settings.quiet or ()):
            moved = str(self._workflow.overwrite_workdir or ".") != "."
            for line in where_to_look(plan, None if moved else Path.cwd(), "the target `report`"):
                print(printable(line), file=sys.stderr)
