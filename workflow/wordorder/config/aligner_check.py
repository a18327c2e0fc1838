"""Which of the `alignment` settings go together, in a config or on the command line."""

from collections.abc import Iterator
from pathlib import Path

from wordorder.components import ALIGNERS
from wordorder.config.sections import Alignment


def aligner_faults(settings: Alignment) -> Iterator[str]:
    for name in "stem", "layer":
        value = getattr(settings, name)
        if value is not None and not (isinstance(value, int) and value >= 1):
            yield f"'{name}' must be a whole number from 1 up, not {value!r}."
    if settings.binary and settings.model != "fast_align":
        yield "'binary' names a fast_align program, so it goes with no other 'model'."
    if settings.add_agreed and settings.model == "eflomal":
        yield "eflomal has the links on which its directions agree already. Drop 'add_agreed'."
    if settings.pretrained:
        path = settings.checkpoint
        if path.startswith(("/", ".")) and not Path(path).is_dir():
            yield f"the checkpoint {path} is no folder. Relative paths start at {Path.cwd()}."
    elif ALIGNERS.find(settings.model).is_built_in and (
        settings.checkpoint != Alignment.checkpoint or settings.layer
    ):
        yield "'checkpoint' and 'layer' go with the model 'pretrained'. Choose it, or drop them."


def aligner_doubts(settings: Alignment) -> Iterator[str]:
    if settings.pretrained and settings.stem and not settings.add_agreed:
        yield "The aligner 'pretrained' reads whole words, so 'stem' has no effect."
