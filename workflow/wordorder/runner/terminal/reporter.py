"""Describe a run to its user, from Snakemake's log events and the jobs' logs."""

import argparse
import logging
import os
import sys
import textwrap
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from wordorder.runner.lock import Stopper
from wordorder.runner.run_plan import PlannedJob, RunPlan
from wordorder.runner.terminal.failures import explain_job, explain_run
from wordorder.runner.terminal.screen import Progress, Screen, clock
from wordorder.runner.terminal.summary import (
    abridge,
    count,
    overview,
    relative,
    result_lines,
    retraining,
)
from wordorder.util.job_log import FOLLOWED

MAX_WARNINGS = 10
"""The most that are shown for one job. Its log has the rest."""
MAX_CAUSES = 3

_SETUP = ("Assuming unrestricted", "Building DAG")
_WAITS = ("Creating conda environment", "Pulling ", "Waiting at most")
_FOLLOW_UP_ERRORS = ("Exiting because a job", "At least one job did not")


class Reporter:
    """Events come from Snakemake's logging thread, and `tick` from another."""

    def __init__(self, screen: Screen, options: argparse.Namespace, report_command: str) -> None:
        self._screen, self._options, self._report_command = screen, options, report_command
        self._here, self._lock = Path.cwd(), threading.Lock()
        self._log: Path | None = None
        """Snakemake's own."""
        self._stdout: Path | None = None
        """Takes what jobs print outside their logs."""
        self._executing = self._over = False
        self._run_plan: RunPlan | None = None
        self._progress = Progress([], 0)
        self._failures: dict[PlannedJob, tuple[Callable[..., str], list[str]]] = {}
        """For each failed job, `explain_job` with what is known so far, and the cluster's logs."""
        self._errors: list[logging.LogRecord] = []
        self._warned: set[str] = set()
        self._last_line = 0.0

    def follow_logs(self) -> None:
        def follow() -> None:
            while True:
                time.sleep(1)
                self.tick(time.time())

        os.environ[FOLLOWED] = "1"
        threading.Thread(target=follow, daemon=True).start()

    def filter(self, record: logging.LogRecord) -> bool:
        """Do what cannot wait until the record has come through Snakemake's queue."""
        event, handlers = getattr(record, "event", None), logging.getLogger(record.name).handlers
        files = (each.baseFilename for each in handlers if isinstance(each, logging.FileHandler))
        self._log = self._log or next(map(Path, files), None)
        if event == "error":
            record.error = sys.exception()
        elif event == "workflow_started" and self._log:
            self._stdout = self._log.with_suffix("").with_suffix(".jobs.log")
            self._screen.divert_output(self._stdout)
        return True

    def handle(self, record: logging.LogRecord) -> None:
        with self._lock:
            event, fields, now = getattr(record, "event", None), vars(record), record.created
            if "run_plan" in fields:
                self._open(fields["run_plan"], now)
            elif event == "workflow_started":
                self._executing = True
            elif event == "job_info" and (job := self._progress.jobs.get(fields["jobid"])):
                self._start(job, now)
            elif event == "job_finished" and (job := self._progress.jobs.get(fields["job_id"])):
                self._finish(job, now)
            elif event in ("job_error", "group_error"):
                for each in fields.get("job_error_info", [fields]):
                    self._fail(each, record)
            elif record.levelno >= logging.ERROR:
                self._errors.append(record)
            elif record.levelno >= logging.WARNING:
                self._warn(record.getMessage())
            elif not event:
                # During a run, show only messages that explain a wait. Other modes show more.
                message = record.getMessage()
                is_routine = self._executing or message.startswith(_SETUP)
                if message.startswith(_WAITS) or not is_routine:
                    self._screen.say(message.expandtabs(), error=True)

    def tick(self, now: float) -> None:
        with self._lock:
            if self._over or not (progress := self._progress).jobs:
                return
            for job in progress.running:
                self._read(job)
            status = f"{len(self._failures)} failed; the others may end" if self._failures else ""
            status = "stopping" if Stopper.signal else status
            if self._screen.interactive:
                self._screen.show(progress, status, now)
            # The gaps grow with the run, so that one of days fills no more than a few screens.
            elif now - self._last_line > max(60, (now - progress.began) / 8):
                self._line(progress.status_line(status, now), now)

    def finish(self) -> None:
        with self._lock:
            if self._over:
                return
            self._over, progress = True, self._progress
            self._screen.close()
            # A cluster's file system may show a log only some time after its job has ended.
            for job in progress.logs:
                self._read(job)
            if self._stdout and self._printed():
                self._screen.say(f"Other output: {relative(self._stdout, self._here)}", error=True)
            elif self._stdout:
                self._stdout.unlink(missing_ok=True)
            unfinished = len(progress.done) < len(progress.jobs)
            if Stopper.signal and (unfinished or not progress.jobs):
                words = "Run the same command to resume; a training goes on from its checkpoint."
                self._screen.say(words, "bold yellow", "Stopped. ", error=True)
            elif unfinished or self._errors:
                self._explain()
            elif self._run_plan:
                self._close(self._run_plan)

    def _open(self, run_plan: RunPlan, now: float) -> None:
        self._run_plan, self._last_line, dry = run_plan, now, self._options.dryrun
        if not run_plan.jobs:
            self._screen.say("Nothing to be done: all that was asked for is up to date.")
            return
        for label, words in overview(run_plan, self._options).items():
            self._screen.say(words, "bold", f"{label:11}")
        lines = retraining(run_plan, dry) or ["No finished model would be trained again."] * dry
        self._screen.say("\n".join(["", *lines, ""]) if lines else "")
        self._progress = Progress([] if dry else run_plan.jobs, now)

    def _start(self, job: PlannedJob, now: float) -> None:
        if self._failures.pop(job, None):
            self._line(f"trying again: {job.title}", now)
        self._progress.running[job] = now

    def _finish(self, job: PlannedJob, now: float) -> None:
        progress = self._progress
        self._read(job)
        progress.running.pop(job, None)
        progress.done.add(job)
        stage = {other for other in progress.jobs.values() if other.stage == job.stage}
        if stage <= progress.done:
            self._line(f"{job.stage}: {count(len(stage), 'job')} done", now)
        if len(progress.done) == len(progress.jobs):
            self._errors.clear()  # The failed jobs have all succeeded on a retry.

    def _fail(self, info: Mapping[str, Any], record: logging.LogRecord) -> None:
        if not (job := self._progress.jobs.get(info["jobid"])):
            self._errors.append(record)
            return
        self._progress.running.pop(job, None)
        # The thread that ran a job logs its exception, and then the job.
        own = next((e for e in reversed(self._errors) if e.thread == record.thread), None)
        self._errors = [error for error in self._errors if error is not own]
        known = info["rule_name"], getattr(own, "error", None), info["rule_msg"] or ""
        logs = [*info["log"][1:], *getattr(record, "aux_logs", ())]
        self._failures[job] = partial(explain_job, *known), logs
        cause = self._cause(job).partition("\n")[0]
        if self._progress.running and not Stopper.signal:  # The end may be hours away.
            self._line(f"failed: {job.title}: {cause}", record.created)

    def _printed(self) -> str:
        file = self._stdout
        return file.read_text("utf-8", "replace").strip() if file and file.exists() else ""

    def _cause(self, job: PlannedJob) -> str:
        return self._failures[job][0](self._progress.read(job), self._printed())

    def _read(self, job: PlannedJob) -> None:
        entries = self._progress.read(job)
        warnings = list(dict.fromkeys(e.message for e in entries if e.level == "WARNING"))
        for warning in warnings[:MAX_WARNINGS]:
            self._warn(warning, f" ({job.title})")
        if job.log and len(warnings) > MAX_WARNINGS:
            self._warn(f"There are more warnings in {relative(job.log, self._here)}")

    def _warn(self, message: str, source: str = "") -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._screen.say(message.strip() + source, "bold yellow", "Warning: ", error=True)

    def _line(self, words: str, now: float) -> None:
        self._last_line = now
        self._screen.say(words, "dim", f"{clock(now - self._progress.began)}  ")

    def _close(self, run_plan: RunPlan) -> None:
        from wordorder.report.comparisons import answers

        if self._options.dryrun:
            self._screen.say("This was a dry run. With --verbose, it lists every job.")
            return
        if run_plan.jobs:
            self._screen.say(f"\nDone in {clock(time.time() - self._progress.began)}.", "green")
        try:
            for question, answer in answers(run_plan.study, run_plan.results):
                self._screen.say(f"\n{question}", "bold")
                self._screen.say(textwrap.fill(answer, 76, break_on_hyphens=False), label="  ")
        except (KeyError, ValueError) as error:  # The run has succeeded all the same.
            self._warn(f"Cannot give the headline scores ({error!r}). Has a table been edited?")
        self._screen.say("\n".join(["", *result_lines(run_plan, self._here, self._report_command)]))

    def _explain(self) -> None:
        say = partial(self._screen.say, error=True)

        def name_logs(*logs: Path | None) -> None:
            for log in logs:
                if log and log.exists():
                    say(relative(log.absolute(), self._here), "bold", "Log: ")

        groups = defaultdict(list)
        for job in self._failures:
            groups[self._cause(job)].append(job)
        if rest := [job.title for jobs in list(groups.values())[MAX_CAUSES:] for job in jobs]:
            say(abridge(rest, 5), "bold red", "Also failed: ")
        for cause, jobs in list(groups.items())[:MAX_CAUSES]:
            say(abridge([job.title for job in jobs], 3), "bold red", "Failed: ")
            say(cause)
            log = jobs[0].log if self._progress.logs[jobs[0]] else self._log
            name_logs(log, *map(Path, self._failures[jobs[0]][1]))
        messages = [
            explain_run(error) if (error := getattr(record, "error", None)) else record.getMessage()
            for record in self._errors
        ]
        others = [m for m in dict.fromkeys(messages) if not m.startswith(_FOLLOW_UP_ERRORS)]
        for message in others[:MAX_CAUSES]:
            say(message, "bold red", "Error: ")
        if others or not groups:
            name_logs(self._log)
