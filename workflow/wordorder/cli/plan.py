"""What a run will train. The Snakefile imports this, so it needs only the standard library."""

from dataclasses import dataclass

from wordorder.config.models import Model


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
