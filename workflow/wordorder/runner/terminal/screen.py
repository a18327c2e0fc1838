"""Show how far a run has come: as rich's bar on a terminal, and otherwise in plain lines."""

import os
import re
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from typing import TextIO

from babel.dates import format_timedelta
from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from wordorder.runner.run_plan import PlannedJob
from wordorder.util.job_log import Entry, printable, read_log

_STEP = re.compile(r"step ([\d,]+)/")
MAX_JOBS = 8


def clock(seconds: float) -> str:
    return str(timedelta(seconds=int(seconds)))


class Progress:
    def __init__(self, jobs: Iterable[PlannedJob], now: float) -> None:
        self.jobs, self.began = {job.id: job for job in jobs}, now
        self.running: dict[PlannedJob, float] = {}
        """When each began."""
        self.done: set[PlannedJob] = set()
        self.logs: dict[PlannedJob, list[Entry]] = {}

    def read(self, job: PlannedJob) -> list[Entry]:
        self.logs[job] = read_log(job.log, since=self.began) if job.log else []
        return self.logs[job]

    def step(self, job: PlannedJob) -> int:
        """Find the last step that a training has logged."""
        reports = (_STEP.match(entry.message) for entry in reversed(self.logs.get(job, [])))
        return next((int(report[1].replace(",", "")) for report in reports if report), 0)

    def fraction(self) -> float:
        """Give the share of the jobs that is done, or that of the trainings' work if it is less."""
        plans = {job: t for job in self.jobs.values() if (t := job.training) and t.certain}
        shares = {job: self.step(job) / plans[job].steps for job in self.running if job in plans}
        shares |= dict.fromkeys(self.done, 1.0)
        jobs = sum(shares.values()) / len(self.jobs)
        trained = sum(plan.work * shares.get(job, 0) for job, plan in plans.items())
        return min(jobs, trained / sum(plan.work for plan in plans.values())) if plans else jobs

    def status_line(self, status: str, now: float) -> str:
        """Say how far the run is. Without a `status`, guess the time left from the pace so far."""
        if not status and (done := self.fraction()):
            left = timedelta(seconds=(now - self.began) * (1 - done) / done)
            status = f"about {format_timedelta(left, 'minute', 1.5, locale='en')} left"
        return f"{len(self.done)}/{len(self.jobs)} jobs{status and ', '}{status}"


def _text(words: str, style: str = "") -> Text:
    """Keep rich and the terminal from reading a user's text as markup or as control codes."""
    return Text(printable(words), style, no_wrap=True, overflow="ellipsis")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Go on silently if the reader, such as `head`, closes the pipe."""
        self.quiet = True


class Screen:
    def __init__(self, out: TextIO, err: TextIO, colour: bool = True) -> None:
        self._out, self._err = (_Console(file=f, no_color=not colour or None) for f in (out, err))
        if out.isatty() and err.isatty():  # Only the bar's own console can print above the bar.
            self._err = self._out
        self.interactive = out.isatty() and self._out.is_interactive
        self._bar = Live(console=self._out, auto_refresh=False, transient=True)
        self._streams: dict[int, TextIO] = {}

    def divert_output(self, path: Path) -> None:
        """Send this process's standard output and error, which its jobs inherit, to a file."""
        self._streams = {1: self._out.file, 2: self._err.file}  # type: ignore[dict-item]
        with path.open("ab") as file:
            for number in self._streams:
                os.dup2(file.fileno(), number)

    def close(self) -> None:
        self._bar.stop()
        for number, stream in self._streams.items():
            os.dup2(stream.fileno(), number)

    def say(self, words: str = "", style: str = "", label: str = "", error: bool = False) -> None:
        """Print lines, the first behind a label. `style` is the label's, if there is one."""
        body = _text(words.replace("\n", "\n" + " " * len(label)), "" if label else style)
        line = Text.assemble(_text(label, style), body)
        (self._err if error else self._out).print(line, soft_wrap=True)

    def show(self, progress: Progress, status: str, now: float) -> None:
        """Draw the bar, and below it a line for each running job."""
        bar, lines = Table.grid(padding=(0, 2)), []
        done = ProgressBar(1, progress.fraction(), width=24, complete_style="green")
        bar.add_row(clock(now - progress.began), done, progress.status_line(status, now))
        for job, began in list(progress.running.items())[:MAX_JOBS]:
            plan = job.training
            detail = f"step {progress.step(job):,}/{plan.steps:,}" if plan else job.purpose
            line = _text(f"{clock(now - began)}  {job.title}".replace("\n", " "))
            lines.append(line.append_text(_text(f"  {detail}", "dim")))
        self._bar.start()
        self._bar.update(Group(bar, *lines), refresh=True)
