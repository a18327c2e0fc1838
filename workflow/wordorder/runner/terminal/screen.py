"""Show how far a run has come: as rich's bar on a terminal, and otherwise in plain lines.

All text passes through `_text`, so none of it is read as markup or as control codes.
"""

import os
import re
import sys
import textwrap
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from wordorder.runner.agenda import Agenda, PlannedJob
from wordorder.runner.terminal.summary import clock, roughly
from wordorder.util.job_log import Entry, printable, read_log, stamp

_STEP = re.compile(r"step ([\d,]+)/([\d,]+):")
MOST_JOBS = 8


@dataclass
class Attempt:
    """One try at a job, with its log."""

    job: PlannedJob
    began: float
    seen: tuple[int, int] | None
    """The log's stamp when it was last read, or before this try wrote to it."""
    entries: list[Entry] = field(default_factory=list)
    step: int = 0
    """How far a training has come."""
    resumed: str | None = None
    """What a training said if it went on from a checkpoint."""

    def read(self) -> bool:
        """Read the log again if it has changed, and tell whether it had."""
        if not self.job.log or (current := stamp(self.job.log)) == self.seen:
            return False
        self.seen, self.entries = current, read_log(self.job.log)
        starts = (e.message for e in self.entries if e.message.startswith("Resuming after"))
        self.resumed = next(starts, None)
        reports = (_STEP.match(entry.message) for entry in reversed(self.entries))
        if report := next(filter(None, reports), None):
            self.step = int(report[1].replace(",", ""))
        return True


class Progress:
    def __init__(self, agenda: Agenda, now: float) -> None:
        self.jobs = {job.id: job for job in agenda.jobs}
        self.began = now
        self.attempts: dict[int, Attempt] = {}
        """The last one of each job that has started."""
        self.running: dict[int, Attempt] = {}
        self.done: set[int] = set()
        self.stages = Counter(job.stage for job in agenda.jobs)

    def start(self, id: int, now: float) -> None:
        job = self.jobs[id]
        seen = self.attempts[id].seen if id in self.attempts else job.old_log
        self.attempts[id] = self.running[id] = Attempt(job, now, seen)

    def finish(self, id: int) -> bool:
        """Count a job as done, and tell whether it was the last of its stage."""
        stage = self.running.pop(id).job.stage
        self.done.add(id)
        return sum(self.jobs[other].stage == stage for other in self.done) == self.stages[stage]

    def fraction(self) -> float:
        """Give the share of the jobs that is done, or that of the trainings' work if it is less."""
        plans = {id: t for id, job in self.jobs.items() if (t := job.training) and t.certain}
        shares = {id: a.step / plans[id].steps for id, a in self.running.items() if id in plans}
        shares |= dict.fromkeys(self.done, 1.0)
        jobs = sum(shares.values()) / len(self.jobs)
        trained = sum(plan.work * shares.get(id, 0) for id, plan in plans.items())
        return min(jobs, trained / sum(plan.work for plan in plans.values())) if plans else jobs

    def standing(self, status: str, now: float) -> str:
        """Say how far the run is. Without a `status`, guess the time left from the pace so far."""
        if not status and (done := self.fraction()):
            status = f"{roughly((now - self.began) * (1 - done) / done)} left"
        return f"{len(self.done)}/{len(self.jobs)} jobs{status and ', '}{status}"


class StrayOutput:
    """Diverts this process's standard output and error, which its jobs inherit."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._saved = {number: os.dup(number) for number in (1, 2)}
        sys.stdout.flush()
        with path.open("ab") as file:
            for number in self._saved:
                os.dup2(file.fileno(), number)

    def text(self) -> str:
        return self.path.read_text("utf-8", "replace") if self.path.exists() else ""

    def restore(self) -> None:
        sys.stdout.flush()
        for number, saved in self._saved.items():
            os.dup2(saved, number)
            os.close(saved)
        if not self.text().strip():
            self.path.unlink(missing_ok=True)


def _text(words: str, style: str = "") -> Text:
    return Text(printable(words), style, no_wrap=True, overflow="ellipsis")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """A reader that has seen enough, as `head` does, should not end the jobs."""
        self.quiet = True


class Screen:
    def __init__(self, out: TextIO, err: TextIO, colour: bool = True) -> None:
        self._out = _Console(file=out, no_color=None if colour else True)
        self._err = _Console(file=err, no_color=None if colour else True)
        if out.isatty() and err.isatty():
            # Only lines of the bar's own console go neatly above it.
            self._err = self._out
        self.interactive = out.isatty() and self._out.is_interactive
        self._live = Live(
            console=self._out,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    def say(self, words: str = "", style: str = "", label: str = "", error: bool = False) -> None:
        """Print lines, the first behind a label. `style` is the label's, if there is one."""
        console = self._err if error else self._out
        lines = printable(words).split("\n")
        if console.file.isatty():
            room = max(console.width - len(label), 20)
            lines = [part for line in lines for part in _wrap(line, room)]
        body = _text(("\n" + " " * len(label)).join(lines), "" if label else style)
        console.print(Text.assemble(_text(label, style), body), soft_wrap=True)

    def verbatim(self, line: str) -> None:
        """Print a path or a command in one piece, so that it can be copied."""
        self._out.print(_text(line, "bold"), soft_wrap=True)

    def show(self, progress: Progress, status: str, now: float) -> None:
        """Draw the bar, and below it a line for each running job."""
        bar, lines = Table.grid(padding=(0, 2)), []
        done = ProgressBar(1, progress.fraction(), width=24, complete_style="green")
        bar.add_row(f"{clock(now - progress.began):>7}", done, progress.standing(status, now))
        for each in list(progress.running.values())[:MOST_JOBS]:
            plan, title = each.job.training, each.job.title.replace("\n", " ")
            detail = f"step {each.step:,}/{plan.steps:,}" if plan else each.job.purpose
            line = _text(f"{clock(now - each.began):>7}  {title}")
            lines.append(line.append_text(_text(f"  {detail}", "dim")))
        self._live.start()
        self._live.update(Group(bar, *lines), refresh=True)

    def clear(self) -> None:
        self._live.stop()


def _wrap(line: str, width: int) -> list[str]:
    indent = " " * (len(line) - len(line.lstrip(" ")))
    wrapper = textwrap.TextWrapper(
        width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return wrapper.wrap(line) or [""]
