"""Connect the Snakefile to the running Snakemake. It imports only what Snakemake installs."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.exceptions import WorkflowError
from snakemake.logging import logger
from snakemake.settings.enums import PersistenceBackend, Quietness

from wordorder.config.load import check_syntax, load_study
from wordorder.config.sections import Study
from wordorder.errors import UserError
from wordorder.plan.networks import Network
from wordorder.runner.patches import choose_preloads, patch_snakemake
from wordorder.runner.run_plan import RunPlan, read_run_plan
from wordorder.runner.terminal.summary import result_lines, retraining
from wordorder.util.gpus import ON_CLUSTER, shortage, visible_gpus
from wordorder.util.job_log import printable
from wordorder.util.parallel import limit_openmp_spin

PLUGIN = "wordorder"


def read_study(workflow: Any, config: Mapping[str, Any]) -> Study:
    try:
        if workflow.workflow_settings.persistence_backend != PersistenceBackend.FILE:
            raise UserError(
                "wordorder keeps its records as files in the study's folder, and a database would "
                "let stale results pass. Leave --persistence-backend out."
            )
        for path in workflow.overwrite_configfiles or []:
            check_syntax(path)
        given = {key: value for key, value in config.items() if key != "components"}
        return load_study(given, logger.warning)
    except UserError as error:
        raise WorkflowError(str(error)) from None


class Session(logging.Handler):
    """Sets Snakemake up for a study, logs the run's plan, and ends a run of plain Snakemake.

    Snakemake has no hook for a dry run, or for when nothing is to be done, but it logs both.
    `refresh` is called before and after the jobs, and also when there are none.
    """

    def __init__(
        self,
        workflow: Any,
        study: Study,
        out: str,
        networks: Sequence[Network],
        refresh: Callable[[], None],
        warnings: Iterable[str] = (),
    ) -> None:
        super().__init__()
        self._workflow, self._refresh, self._warnings = workflow, refresh, warnings
        self._read = lambda: read_run_plan(workflow.dag, study, out, networks)
        self._run_plan: RunPlan | None = None
        self._succeeded = False
        patch_snakemake(out)
        if workflow.remote_exec:
            os.environ[ON_CLUSTER] = "1"
        if workflow.is_main_process:
            logger.addHandler(self)
            self._gpus = len(visible_gpus())
            if self._gpus and "local_gpus" not in workflow.global_resources:
                # Snakemake then holds a job back until a GPU is free, and uses its cores meanwhile.
                workflow.register_resource("local_gpus", self._gpus)

    def succeeded(self) -> None:
        self._refresh()
        self._succeeded = True

    def emit(self, record: logging.LogRecord) -> None:
        workflow, event = self._workflow, getattr(record, "event", None)
        idle = record.msg == NOTHING_TO_BE_DONE_MSG
        if self._run_plan or not (idle or event == "run_info"):
            return
        run_plan = self._run_plan = self._read()
        lines = [] if workflow.dryrun else retraining(run_plan, dry=False)
        logger.info(printable("\n".join(lines)), extra={"run_plan": run_plan})
        for warning in self._warnings if run_plan.jobs else ():
            logger.warning(warning)
        if workflow.dryrun:
            return
        self._refresh()
        self._succeeded = idle
        if workflow.local_exec:
            limit_openmp_spin()
            jobs = (job for job in workflow.dag.needrun_jobs() if job.rule.script)
            choose_preloads({Path(str(job.conda_env_spec.file)).stem for job in jobs})
            if lack := shortage(run_plan.gpus, self._gpus):
                logger.warning(lack)

    def close(self) -> None:
        super().close()
        run_plan, self._run_plan = self._run_plan, None
        settings = self._workflow.output_settings
        if not run_plan or PLUGIN in settings.log_handler_settings:
            return
        if self._workflow.dryrun:
            for line in retraining(run_plan, dry=True):
                print(printable(line))
        elif self._succeeded and Quietness.ALL not in (settings.quiet or ()):
            moved = str(self._workflow.overwrite_workdir or ".") != "."
            for line in result_lines(
                run_plan, None if moved else Path.cwd(), "the target `report`"
            ):
                print(printable(line), file=sys.stderr)
