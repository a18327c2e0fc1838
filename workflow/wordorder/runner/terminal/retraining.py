"""Say which finished models a run would train again, and why."""

from collections import defaultdict

from wordorder.runner.agenda import Agenda
from wordorder.runner.terminal.words import count, some


def retraining(agenda: Agenda, dry: bool) -> list[str]:
    certain, possible = defaultdict(list), defaultdict(list)
    for job in agenda.jobs:
        if (training := job.training) and training.changes is not None:
            if training.changes:
                certain["; ".join(training.changes)].append(training.title)
            else:
                possible[some(training.causes, 3)].append(training.title)
    verb = "would" if dry else "will"
    lines = []
    for groups, condition in [
        (certain, ""),
        (possible, " only if the data turns out to differ, and otherwise kept"),
    ]:
        if groups:
            models = count(sum(map(len, groups.values())), "finished model")
            lines.append(f"{models} {verb} be trained again{condition}:")
        for reason, titles in groups.items():
            lines.append(f"  {'; '.join(titles)}")
            if reason:
                lines.append(f"    because {reason}")
    return lines
