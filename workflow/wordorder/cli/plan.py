"""What a run will do. The Snakefile imports this, so it needs only the standard library."""

from dataclasses import dataclass, field
from pathlib import Path

from wordorder.config.models import Model
from wordorder.config.sections import Study


@dataclass(frozen=True)
class PlannedTraining:
    """A network that the study asks for, whether or not this run has to train it."""

    output: str
    """The training job's output folder."""
    title: str
    """Such as "pointer for kn in en-kn, seed 1"."""
    model: Model
    finished: bool
    """Whether it was trained before."""
    changes: list[str]
    """What makes it certain to be trained again, such as "steps: 200 → 300"."""
    on_checkpoint: bool = False
    """Whether it probes a Hugging Face checkpoint, of whose size `model` says nothing."""

    @property
    def certain(self) -> bool:
        """Otherwise its job ends at once, unless its data turns out to differ."""
        return not self.finished or bool(self.changes)


@dataclass(frozen=True, kw_only=True)
class PlannedJob:
    id: int
    name: str
    """Its rule and wildcards, such as "tokenise en-kn train"."""
    stage: str
    purpose: str = ""
    threads: int = 1
    takes_gpu: bool = False
    """Whether it would, on a machine that has one."""
    after: list[int] = field(default_factory=list)
    """The jobs that it waits for."""
    log: Path | None = None
    old_log: tuple[int, int] | None = None
    """The stamp of the log that an earlier run left."""
    training: PlannedTraining | None = None
    causes: list[str] = field(default_factory=list)
    """For a finished training: what has changed on the way to its data."""

    @property
    def title(self) -> str:
        return f"train {self.training.title}" if self.training else self.name


@dataclass(frozen=True)
class Plan:
    study: Study
    results: Path
    jobs: list[PlannedJob]
    """Those that have to run, each after the ones that it waits for."""
    with_report: bool
    """Whether the targets include the report, which is then up to date after a success."""
