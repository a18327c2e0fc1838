"""Open a model folder of any kind, and the Python twins of the commands that take one."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordorder.components import trusting
from wordorder.errors import UserError
from wordorder.nn.folder import ALIGNER, DETECTOR, PHRASE_BASED, TRANSLATION, Device, open_folder
from wordorder.util.files import PathLike

if TYPE_CHECKING:
    from wordorder.api.aligning import LoadedAligner
    from wordorder.probe.detection import Detector
    from wordorder.probe.moves import Move
    from wordorder.reorder.orderer import Orderer
    from wordorder.translation.translator import Translator

_COMMANDS = {PHRASE_BASED: "translate", TRANSLATION: "translate", DETECTOR: "wrd detect"}
_COMMANDS[ALIGNER] = "align"


def open_model(
    folder: PathLike, command: str | None, device: Device = None, workers: int = 1
) -> Any:
    """Open a model for a command, or for any. Only its own kind's code is imported."""
    description = open_folder(folder)
    kind = description["kind"]
    if command not in (None, suited := _COMMANDS.get(kind, "reorder")):
        about = description.get("about", f"It holds a {kind} model.")
        raise UserError(
            f"{folder} is not a model for `wordorder {command}`. {about} Use `wordorder {suited}`."
        )
    if suited == "translate":
        from wordorder.translation.system import load_system

        return load_system(folder, device, description, workers)
    if kind == ALIGNER:
        from wordorder.api.aligning import load_aligner

        return load_aligner(Path(folder).absolute(), device=device and str(device))
    if kind == DETECTOR:
        from wordorder.probe.detection import load_detector

        return load_detector(folder, device, description)
    from wordorder.reorder.fusion import load_orderer

    return load_orderer(folder, device, description)


def open_orderer(
    folder: PathLike | None,
    lm: PathLike | None,
    weight: float | None,
    language: str,
    device: Device,
) -> "Orderer":
    from wordorder.reorder.fusion import with_language_model

    model = open_model(folder, "reorder", device) if folder else None
    return with_language_model(model, str(lm) if lm else None, weight, language, device)


def load(
    folder: PathLike, device: Device = None, *, trust_code: bool = False
) -> "Orderer | Translator | Detector | LoadedAligner":
    """Open a model folder of any kind. Its networks run on a GPU if there is one.

    The model has one of the methods `reorder`, `translate`, `detect` and `align`. A folder with
    Python code of its own opens only with `trust_code`.
    """
    with trusting(trust_code):
        return open_model(folder, None, device)


def translate(
    folder: PathLike,
    lines: Iterable[str],
    *,
    tokenized: bool = False,
    device: Device = None,
    trust_code: bool = False,
) -> list[str]:
    """Translate raw lines to plain text. To use a model more than once, `load` it."""
    with trusting(trust_code):
        return open_model(folder, "translate", device).translate(lines, tokenized=tokenized)


def reorder_lines(
    folder: PathLike | None,
    lines: Iterable[str],
    *,
    raw: bool = False,
    lm: PathLike | None = None,
    lm_weight: float | None = None,
    language: str = "en",
    device: Device = None,
    trust_code: bool = False,
) -> list[str]:
    """Reorder tokenised lines, with a reorderer, a causal checkpoint as `lm`, or both.

    `language` is that of the lines, where there is no folder to tell it.
    """
    with trusting(trust_code):
        return open_orderer(folder, lm, lm_weight, language, device).reorder(lines, raw=raw)


def detect(
    folder: PathLike,
    lines: Iterable[str],
    *,
    tokenized: bool = False,
    device: Device = None,
    trust_code: bool = False,
) -> "list[Move | None]":
    """Find the moved token of each raw line, and its origin."""
    with trusting(trust_code):
        return open_model(folder, "wrd detect", device).detect(lines, tokenized=tokenized)
