"""Which of the `alignment` settings go together, in a config or on the command line."""

from collections.abc import Iterator
from pathlib import Path

from wordorder.config.sections import Alignment


def aligner_faults(settings: Alignment) -> Iterator[str]:
    for name in "stem", "layer":
        value = getattr(settings, name)
        if value is not None and not (isinstance(value, int) and value >= 1):
            yield f"'{name}' must be a whole number from 1 up, not {value!r}."
    if settings.binary and settings.model != "fast_align":
        yield "'binary' names a fast_align program, so it goes with no other 'model'."
    threshold = settings.threshold
    if threshold is not None and not (isinstance(threshold, float) and 0 < threshold < 1):
        yield f"'threshold' must lie between 0 and 1, not {threshold!r}."
    if settings.precision not in (known := ["auto", "fp32", "bf16", "int8"]):
        yield f"there is no precision '{settings.precision}'. Choose from: {', '.join(known)}."
    own_encoder = settings.checkpoint != Alignment.checkpoint or settings.layer
    if settings.folder and own_encoder:
        yield f"{settings.folder} has its own 'checkpoint' and 'layer'. Drop them."
    if settings.pretrained:
        path = settings.checkpoint
        if path.startswith(("/", ".")) and not Path(path).is_dir():
            yield f"the checkpoint {path} is no folder. Relative paths start at {Path.cwd()}."
    elif settings.component.is_built_in and (own_encoder or threshold):
        yield "'checkpoint', 'layer' and 'threshold' go with the model 'pretrained'. Choose it."


def aligner_doubts(settings: Alignment) -> Iterator[str]:
    if settings.pretrained and settings.stem:
        yield "The aligner 'pretrained' reads whole words, so 'stem' has no effect."
