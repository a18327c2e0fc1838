"""How far a run has come: which jobs are running, what their logs say, and the time left."""

import re
from collections import Counter
from dataclasses import dataclass, field

from wordorder.cli.plan import Plan, PlannedJob
from wordorder.cli.terminal.estimate import job_seconds, total_seconds, trains
from wordorder.cli.terminal.machine import Machine
from wordorder.util.job_log import Entry, read_log, stamp

_STEP = re.compile(r"step ([\d,]+)/([\d,]+):.*? (?:(\d+) days?, )?(\d+):(\d\d):(\d\d) left")


@dataclass
class Attempt:
    """One try at a job, with its log."""

    job: PlannedJob
    began: float
    seen: tuple[int, int] | None
    """The log's stamp when it was last read, or before this try wrote to it."""
    entries: list[Entry] = field(default_factory=list)
    step: tuple[int, int] | None = None
    due: float | None = None
    """When a training expects to end."""
    resumed: str | None = None
    """What a training said if it went on from a checkpoint."""

    def read(self, now: float) -> bool:
        """Read the log again if it has changed, and tell whether it had."""
        if not self.job.log or (current := stamp(self.job.log)) == self.seen:
            return False
        self.seen, self.entries = current, read_log(self.job.log)
        starts = (e.message for e in self.entries if e.message.startswith("Resuming after"))
        self.resumed = next(starts, None)
        reports = (_STEP.match(entry.message) for entry in reversed(self.entries))
        if report := next(filter(None, reports), None):
            numbers = (int(group.replace(",", "")) for group in report.groups("0"))
            step, steps, days, hours, minutes, seconds = numbers
            self.step = step, steps
            self.due = now + ((days * 24 + hours) * 60 + minutes) * 60 + seconds
        return True


class Progress:
    def __init__(self, plan: Plan, machine: Machine, now: float) -> None:
        self.jobs = {job.id: job for job in plan.jobs}
        self.began = now
        self.attempts: dict[int, Attempt] = {}
        """The last one of each job that has started."""
        self.running: dict[int, Attempt] = {}
        self.took: dict[int, float] = {}
        """The seconds of each job that is done."""
        self.stages = Counter(job.stage for job in plan.jobs)
        self._machine = machine
        self._guess = {job.id: job_seconds(job, machine) for job in plan.jobs}
        self._done_of: Counter[str] = Counter()

    def start(self, id: int, now: float) -> None:
        job = self.jobs[id]
        seen = self.attempts[id].seen if id in self.attempts else job.old_log
        self.attempts[id] = self.running[id] = Attempt(job, now, seen)

    def fail(self, id: int) -> None:
        self.running.pop(id, None)

    def finish(self, id: int, now: float) -> bool:
        """Count a job as done, and tell whether it was the last of its stage."""
        self.took[id] = now - self.running.pop(id).began
        stage = self.jobs[id].stage
        self._done_of[stage] += 1
        return self._done_of[stage] == self.stages[stage]

    def fraction(self) -> float:
        """Weigh each job by its guessed time, so that the bar does not rush and then stall."""
        done = sum(self._guess[id] for id in self.took)
        done += sum(
            self._guess[i] * a.step[0] / a.step[1] for i, a in self.running.items() if a.step
        )
        return done / sum(self._guess.values())

    def seconds_left(self, now: float) -> float:
        pace = {kind: self._pace(kind) for kind in (True, False)}
        waiting = [job for id, job in self.jobs.items() if id not in self.took]
        seconds = {job.id: self._guess[job.id] * pace[trains(job)] for job in waiting}
        for id, attempt in self.running.items():
            spent = now - attempt.began
            if attempt.due is not None:
                seconds[id] = max(attempt.due - now, 0)
            else:
                # A job that has outlasted its guess is taken to be far from done.
                seconds[id] = max(seconds[id] - spent, spent / 2)
        return total_seconds(waiting, seconds, self._machine)

    def _pace(self, of_trainings: bool) -> float:
        """Return how much longer than guessed the trainings, or the other jobs, have taken."""
        times = self.took | {i: a.due - a.began for i, a in self.running.items() if a.due}
        # A training that resumes does only a part of its steps, and one that is kept does none.
        ids = [
            id
            for id in times
            if trains(self.jobs[id]) == of_trainings
            and not self.attempts[id].resumed
            and (of_trainings or not self.jobs[id].training)
        ]
        prior = 5 * min(self._guess.values())
        return (prior + sum(times[i] for i in ids)) / (prior + sum(self._guess[i] for i in ids))
