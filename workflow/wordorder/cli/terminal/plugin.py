"""Plug the narrator into Snakemake's logger interface."""

import argparse
import logging
import os
import shlex
import sys
import threading
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TextIO

from snakemake.logging import logger
from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

from wordorder.cli.plan import Plan
from wordorder.cli.stopping import Stopper
from wordorder.cli.terminal.machine import Machine, torch_is_for_cpu
from wordorder.cli.terminal.narrator import Invocation, Narrator
from wordorder.cli.terminal.screen import Screen
from wordorder.cli.terminal.stray import StrayOutput
from wordorder.cli.terminal.watch import PLUGIN
from wordorder.util.gpus import visible_gpus
from wordorder.util.job_log import FOLLOWED
from wordorder.util.parallel import available_cores

TICK_SECONDS = 1


def attach(
    options: argparse.Namespace, argv: Sequence[str], targets: Sequence[str], stopper: Stopper
) -> Narrator:
    """Give the console to a narrator, for the run that Snakemake's parsed options describe."""
    rest = [word for word in argv if word not in {*options.targets, *targets}]
    invocation = Invocation(
        dry=options.dryrun,
        here=Path.cwd(),
        targets=targets,
        report_command=f"`{shlex.join(['wordorder', 'run', *rest])}`",
        machine=partial(_machine, options),
        stopped=lambda: stopper.signal is not None,
    )
    narrator = Narrator(Screen(_copy(1), _copy(2), not options.nocolor), invocation)
    _register(narrator)
    options.logger = [PLUGIN]
    logger.addFilter(partial(_at_once, narrator))
    os.environ[FOLLOWED] = "1"
    threading.Thread(target=_tick, args=[narrator], daemon=True).start()
    return narrator


def _copy(descriptor: int) -> TextIO:
    """Open a standard stream anew, so that it stays ours when the jobs' output is diverted."""
    return open(os.dup(descriptor), "w", encoding="utf-8")


def _register(narrator: Narrator) -> None:
    """Snakemake finds only plugins that are packages of their own, so it is handed this one."""

    class LogHandler(LogHandlerBase):
        writes_to_stream = has_filter = has_formatter = True
        writes_to_file = needs_rulegraph = False

        def emit(self, record: logging.LogRecord) -> None:
            try:
                narrator.handle(record)
            except Exception:
                self.handleError(record)

    module = ModuleType(PLUGIN)
    vars(module).update(LogHandler=LogHandler)
    LoggerPluginRegistry().register_plugin(PLUGIN, module)


def _at_once(narrator: Narrator, record: logging.LogRecord) -> bool:
    """Do what cannot wait until the record has come through Snakemake's queue."""
    event = getattr(record, "event", None)
    if not narrator.log:
        files = (h.baseFilename for h in logger.handlers if isinstance(h, logging.FileHandler))
        narrator.log = next(map(Path, files), None)
    if event == "error":
        record.error = sys.exception()
    elif event == "workflow_started" and narrator.log:
        narrator.stray = StrayOutput(narrator.log.with_suffix("").with_suffix(".jobs.log"))
    return True


def _tick(narrator: Narrator) -> None:
    while True:
        time.sleep(TICK_SECONDS)
        narrator.tick(time.time())


def _machine(options: argparse.Namespace, plan: Plan) -> Machine:
    asked = plan.study.resources.gpus if plan.study.resources else 0
    if options.executor != "local":
        jobs = min(options.jobs or 1, len(plan.jobs))
        return Machine(jobs, executor=options.executor, gpus_asked=asked)
    # Under conda, the jobs have a torch of their own.
    own_torch = not options.software_deployment_method
    cores = min(options.cores, available_cores())
    return Machine(cores, visible_gpus(), own_torch and torch_is_for_cpu(), gpus_asked=asked)
