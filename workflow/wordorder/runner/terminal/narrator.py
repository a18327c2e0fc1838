"""Tell a run to a person, from Snakemake's log events and the jobs' logs."""

import logging
import sys
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordorder.runner.agenda import Agenda
from wordorder.runner.lock import Stopper
from wordorder.runner.terminal.failures import explain_job, explain_run
from wordorder.runner.terminal.screen import Attempt, Progress, Screen, StrayOutput
from wordorder.runner.terminal.summary import (
    Machine,
    clock,
    count,
    headline_scores,
    near,
    overview,
    retraining,
    some,
    where_to_look,
)
from wordorder.util.gpus import shortage

MOST_WARNINGS = 10
"""Of one job. Its log has the rest."""
MOST_CAUSES = 3

_CHATTER = ("Assuming unrestricted", "Building DAG")
_WORTH_SAYING = ("Creating conda environment", "Pulling ", "Waiting at most")
_AFTERMATH = ("Exiting because a job", "At least one job did not")


@dataclass(frozen=True)
class Invocation:
    dry: bool
    here: Path
    """Where the user stands, which is not always where Snakemake works."""
    report_command: str
    machine: Machine


@dataclass(frozen=True)
class _Failure:
    attempt: Attempt
    rule: str
    error: BaseException | None
    verdict: str
    logs: list[Path]


class Narrator:
    """Events come from Snakemake's logging thread, and `tick` from another."""

    def __init__(self, screen: Screen, invocation: Invocation) -> None:
        self.log: Path | None = None
        """Snakemake's own."""
        self.stray: StrayOutput | None = None
        self._screen, self._run = screen, invocation
        self._lock = threading.Lock()
        self._executing = self._over = False
        self._agenda: Agenda | None = None
        self._progress: Progress | None = None
        self._failures: dict[int, _Failure] = {}
        self._errors: list[logging.LogRecord] = []
        self._warned: set[str] = set()
        self._last_line = 0.0

    def see_at_once(self, record: logging.LogRecord) -> bool:
        """Do, as a filter, what cannot wait until the record has come through Snakemake's queue."""
        event, handlers = getattr(record, "event", None), logging.getLogger(record.name).handlers
        files = (each.baseFilename for each in handlers if isinstance(each, logging.FileHandler))
        self.log = self.log or next(map(Path, files), None)
        if event == "error":
            record.error = sys.exception()
        elif event == "workflow_started" and self.log:
            self.stray = StrayOutput(self.log.with_suffix("").with_suffix(".jobs.log"))
        return True

    def handle(self, record: logging.LogRecord) -> None:
        with self._lock:
            event, fields = getattr(record, "event", None), vars(record)
            if "agenda" in fields:
                self._open(fields["agenda"], record.created)
            elif event == "workflow_started":
                self._executing = True
            elif event == "job_info":
                self._start(fields["jobid"], record.created)
            elif event == "job_finished":
                self._finish(fields["job_id"], record.created)
            elif event == "job_error":
                self._fail(fields, record)
            elif event == "group_error":
                for job in fields["job_error_info"]:
                    self._fail(job | {"log": job["log"] + fields["aux_logs"]}, record)
            elif record.levelno >= logging.ERROR:
                self._errors.append(record)
            elif record.levelno >= logging.WARNING:
                self._warn(record.getMessage())
            elif not event:
                self._inform(record.getMessage())

    def tick(self, now: float) -> None:
        with self._lock:
            if self._over or not (progress := self._progress):
                return
            for attempt in progress.running.values():
                self._read(attempt, now)
            status = "stopping" if Stopper.signal else ""
            if self._failures and not status:
                status = f"{len(self._failures)} failed; letting the others end"
            if self._screen.interactive:
                self._screen.show(progress, status, now)
            # The gaps grow with the run, so that one of days fills no more than a few screens.
            elif now - self._last_line > max(60, (now - progress.began) / 8):
                self._line(progress.standing(status, now), now)

    def finish(self) -> None:
        with self._lock:
            if self._over:
                return
            self._over, now = True, time.time()
            self._screen.clear()
            # A cluster's file system may show a log only some time after its job has ended.
            for attempt in self._progress.attempts.values() if self._progress else []:
                self._read(attempt, now)
            if self.stray:
                self.stray.restore()
            unfinished = self._progress and len(self._progress.done) < len(self._progress.jobs)
            if not (unfinished or self._errors or (Stopper.signal and not self._progress)):
                self._close(now)
            elif Stopper.signal:
                words = "Run the same command to resume; a training goes on from its checkpoint."
                self._screen.say(words, "bold yellow", "Stopped. ", error=True)
            else:
                self._explain()

    def _open(self, agenda: Agenda, now: float) -> None:
        self._agenda, self._last_line = agenda, now
        if not agenda.jobs:
            self._screen.say("Nothing to be done: all that was asked for is up to date.")
            return
        machine = self._run.machine
        for label, words in overview(agenda, machine).items():
            self._screen.say(words, "bold", f"{label:11}")
        if lines := retraining(agenda, self._run.dry):
            self._screen.say("\n".join(["", *lines]))
        elif self._run.dry:
            self._screen.say("\nNo finished model would be trained again.")
        self._screen.say()
        asked = agenda.study.resources.gpus if agenda.study.resources else 0
        wanted = not machine.executor and any(job.takes_gpu for job in agenda.jobs)
        if wanted and (lack := shortage(asked, len(machine.gpus))):
            self._warn(lack)
        if not self._run.dry:
            self._progress = Progress(agenda, now)

    def _start(self, id: int, now: float) -> None:
        if self._progress and id in self._progress.jobs:
            if self._failures.pop(id, None):
                self._line(f"trying again: {self._progress.jobs[id].title}", now)
            self._progress.start(id, now)

    def _finish(self, id: int, now: float) -> None:
        if (progress := self._progress) and id in progress.running:
            self._read(progress.running[id], now)
            if progress.finish(id):
                stage = progress.jobs[id].stage
                self._line(f"{stage}: {count(progress.stages[stage], 'job')} done", now)
            if len(progress.done) == len(progress.jobs):
                self._errors.clear()  # They were of jobs that have since been tried again.

    def _fail(self, job: Mapping[str, Any], record: logging.LogRecord) -> None:
        # The thread that ran a job logs its exception, and then the job.
        errors = [error for error in self._errors if error.thread == record.thread]
        if not self._progress or not (attempt := self._progress.running.pop(job["jobid"], None)):
            self._errors.append(record)
            return
        if errors:
            self._errors.remove(errors[-1])
        self._read(attempt, record.created)
        error = getattr(errors[-1], "error", None) if errors else None
        logs = [Path(name) for name in job["log"]]
        failure = _Failure(attempt, job["rule_name"], error, job["rule_msg"] or "", logs)
        self._failures[job["jobid"]] = failure
        if not Stopper.signal:
            # The end may be hours away, if other jobs are running.
            cause = f": {self._cause(failure).splitlines()[0]}" if self._progress.running else ""
            self._line(f"failed: {attempt.job.title}{cause}", record.created)

    def _cause(self, failure: _Failure) -> str:
        printed = self.stray.text() if self.stray else ""
        entries = failure.attempt.entries
        return explain_job(failure.rule, entries, failure.error, failure.verdict, printed)

    def _read(self, attempt: Attempt, now: float) -> None:
        told = attempt.resumed
        if not attempt.read() or not (log := attempt.job.log):
            return
        if attempt.resumed and not told:
            self._line(f"{attempt.resumed}: {attempt.job.title}", now)
        warnings = list(dict.fromkeys(e.message for e in attempt.entries if e.level == "WARNING"))
        for warning in warnings[:MOST_WARNINGS]:
            self._warn(warning, f" ({attempt.job.title})")
        if len(warnings) > MOST_WARNINGS:
            self._warn(f"There are more warnings in {near(log, self._run.here)}")

    def _warn(self, message: str, source: str = "") -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._screen.say(message.strip() + source, "bold yellow", "Warning: ", error=True)

    def _inform(self, message: str) -> None:
        """In a run, pass on only what explains a wait. Snakemake's other modes have their say."""
        if message.startswith(_WORTH_SAYING):
            self._screen.say(message, error=True)
        elif not self._executing and not message.startswith(_CHATTER):
            self._screen.say(message.expandtabs(), error=True)

    def _line(self, words: str, now: float) -> None:
        assert self._progress
        self._last_line = now
        self._screen.say(words, "dim", f"{clock(now - self._progress.began):>7}  ")

    def _close(self, now: float) -> None:
        if not (agenda := self._agenda):
            return
        if self._run.dry:
            if agenda.jobs:
                self._screen.say("This was a dry run. With --verbose, it lists every job.")
            return
        if self._progress:
            self._screen.say(f"\nDone in {clock(now - self._progress.began)}.", "bold green")
        try:
            for headline in headline_scores(agenda):
                self._screen.say(headline, label="  ")
        except (KeyError, ValueError) as error:
            # The run has succeeded all the same.
            self._warn(f"Cannot give the headline scores ({error!r}). Has a table been edited?")
        self._screen.say()
        self._name_stray()
        for line in where_to_look(agenda, self._run.here, self._run.report_command):
            self._screen.verbatim(line)

    def _name_stray(self, error: bool = False) -> None:
        if self.stray and self.stray.path.exists():
            self._screen.say(f"Other output: {near(self.stray.path, self._run.here)}", error=error)

    def _explain(self) -> None:
        def say(words: str = "", style: str = "", label: str = "") -> None:
            self._screen.say(words, style, label, error=True)

        def name_logs(*logs: Path | None) -> None:
            for log in logs:
                if log and log.exists():
                    say(near(log, self._run.here), "bold", "Log: ")

        by_cause: dict[str, list[_Failure]] = {}
        for failure in self._failures.values():
            by_cause.setdefault(self._cause(failure), []).append(failure)
        groups = list(by_cause.items())
        if self._progress:
            say()
        self._name_stray(error=True)
        if rest := [f.attempt.job.title for _, group in groups[MOST_CAUSES:] for f in group]:
            say(some(rest, 5), "bold red", "Also failed: ")
        for cause, group in groups[:MOST_CAUSES]:
            say(some([failure.attempt.job.title for failure in group], 3), "bold red", "Failed: ")
            say(cause)
            first = group[0]
            own = first.attempt.job.log if first.attempt.entries else None
            name_logs(own or self.log, *(log.absolute() for log in first.logs[1:]))
        messages = [
            explain_run(error) if (error := getattr(record, "error", None)) else record.getMessage()
            for record in self._errors
        ]
        others = [m for m in dict.fromkeys(messages) if not m.startswith(_AFTERMATH)]
        for message in others[:MOST_CAUSES]:
            say(message, "bold red", "Error: ")
        if others or not groups:
            name_logs(self.log)
