"""Plug the narrator into Snakemake's logger interface.

Every Snakemake beside wordorder imports this as it starts, so the rest is imported when it is used.
"""

import argparse
import logging
import os
import sys
import threading
import time
from contextvars import ContextVar
from pathlib import Path

from snakemake_interface_logger_plugins.base import LogHandlerBase

COMMAND: ContextVar[tuple[argparse.Namespace, str]] = ContextVar("command")
"""Under `wordorder run`: Snakemake's parsed options, and the command that makes the report."""
TICK_SECONDS = 1


class LogHandler(LogHandlerBase):
    writes_to_stream = has_filter = has_formatter = True
    writes_to_file = needs_rulegraph = False

    def __post_init__(self) -> None:
        from snakemake.cli import parse_args
        from snakemake.logging import logger

        from wordorder.runner.terminal.narrator import Invocation, Narrator
        from wordorder.runner.terminal.screen import Screen
        from wordorder.runner.terminal.summary import machine_for
        from wordorder.util.job_log import FOLLOWED

        options, command = COMMAND.get(None) or (parse_args(sys.argv[1:])[1], "the target `report`")
        # Copies of the standard streams, which stay ours when the jobs' output is diverted.
        out, err = (open(os.dup(number), "w", encoding="utf-8") for number in (1, 2))  # noqa: SIM115
        invocation = Invocation(options.dryrun, Path.cwd(), command, machine_for(options))
        self._narrator = Narrator(Screen(out, err, not options.nocolor), invocation)
        logger.addFilter(self._narrator.see_at_once)
        os.environ[FOLLOWED] = "1"
        threading.Thread(target=self._tick, daemon=True).start()

    def _tick(self) -> None:
        while True:
            time.sleep(TICK_SECONDS)
            self._narrator.tick(time.time())

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._narrator.handle(record)
        except Exception:
            self.handleError(record)

    def close(self) -> None:
        super().close()
        self._narrator.finish()
