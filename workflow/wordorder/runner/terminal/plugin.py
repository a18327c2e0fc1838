"""Plug the reporter into Snakemake's logger interface.

Every Snakemake beside wordorder imports this as it starts, so the rest is imported when it is used.
"""

import argparse
import logging
import os
import sys
from contextvars import ContextVar

from snakemake_interface_logger_plugins.base import LogHandlerBase

COMMAND: ContextVar[tuple[argparse.Namespace, str]] = ContextVar("command")
"""Under `wordorder run`: Snakemake's parsed options, and the command that makes the report."""


class LogHandler(LogHandlerBase):
    writes_to_stream = has_filter = has_formatter = True
    writes_to_file = needs_rulegraph = False

    def __post_init__(self) -> None:
        from snakemake.cli import parse_args
        from snakemake.logging import logger

        from wordorder.runner.terminal.reporter import Reporter
        from wordorder.runner.terminal.screen import Screen

        options, command = COMMAND.get(None) or (parse_args(sys.argv[1:])[1], "the target `report`")
        # Copies of the standard streams, which still reach the user when jobs' output is diverted.
        out, err = (open(os.dup(number), "w", encoding="utf-8") for number in (1, 2))  # noqa: SIM115
        self._reporter = Reporter(Screen(out, err, not options.nocolor), options, command)
        logger.addFilter(self._reporter.filter)
        self._reporter.follow_logs()

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._reporter.handle(record)
        except Exception:
            self.handleError(record)

    def close(self) -> None:
        super().close()
        self._reporter.finish()
