"""How far a run has come: which jobs are running, what their logs say, and the time left."""

import re
from collections import Counter
from dataclasses import dataclass, field

from wordorder.runner.agenda import Agenda, PlannedJob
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
    def __init__(self, agenda: Agenda, now: float) -> None:
        self.jobs = {job.id: job for job in agenda.jobs}
        self.began = now
        self.attempts: dict[int, Attempt] = {}
        """The last one of each job that has started."""
        self.running: dict[int, Attempt] = {}
        self.took: dict[int, float] = {}
        """The seconds of each job that is done."""
        self.stages = Counter(job.stage for job in agenda.jobs)
        self._at_once = 1
        """The most jobs that have run at a time."""
        self._done_of: Counter[str] = Counter()

    def start(self, id: int, now: float) -> None:
        job = self.jobs[id]
        seen = self.attempts[id].seen if id in self.attempts else job.old_log
        self.attempts[id] = self.running[id] = Attempt(job, now, seen)
        self._at_once = max(self._at_once, len(self.running))

    def fail(self, id: int) -> None:
        self.running.pop(id, None)

    def finish(self, id: int, now: float) -> bool:
        """Count a job as done, and tell whether it was the last of its stage."""
        self.took[id] = now - self.running.pop(id).began
        stage = self.jobs[id].stage
        self._done_of[stage] += 1
        return self._done_of[stage] == self.stages[stage]

    def fraction(self) -> float:
        begun = sum(each.step[0] / each.step[1] for each in self.running.values() if each.step)
        return (len(self.took) + begun) / len(self.jobs)

    def seconds_left(self, now: float) -> float | None:
        """Go by the pace so far: of trainings for their work, and of other jobs for their number.

        Return None until each kind that is still to come has been seen.
        """
        due = {id: attempt.due for id, attempt in self.running.items() if attempt.due}
        times = self.took | {id: end - self.running[id].began for id, end in due.items()}
        left = [max(end - now, 0) for end in due.values()]
        for trainings in True, False:
            sizes = {id: _size(job) for id, job in self.jobs.items() if _trains(job) == trainings}
            # A training that resumes does only a part of its steps.
            seen = [id for id in sizes.keys() & times if not self.attempts[id].resumed]
            if waiting := sizes.keys() - times.keys():
                if not seen:
                    return None
                pace = sum(times[id] for id in seen) / sum(sizes[id] for id in seen)
                left += [pace * sizes[id] for id in waiting]
        return max([*left, sum(left) / self._at_once])


def _trains(job: PlannedJob) -> bool:
    return bool(job.training and job.training.certain)


def _size(job: PlannedJob) -> float:
    return job.training.work if job.training and job.training.certain else 1
