"""Open a model folder of any kind, and the Python twins of the commands that take one."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from wordorder.errors import UserError
from wordorder.nn.folder import DETECTOR, PHRASE_BASED, TRANSLATION, read_description
from wordorder.nn.translator import Translator
from wordorder.util.files import PathLike

if TYPE_CHECKING:
    import torch

    from wordorder.probe.detection import Detector
    from wordorder.probe.moves import Move
    from wordorder.reorder.reorderer import Reorderer

    Device = str | torch.device | None

_COMMANDS = {PHRASE_BASED: "translate", TRANSLATION: "translate", DETECTOR: "wrd detect"}


def _open(folder: PathLike, command: str | None, device: "Device", workers: int = 1) -> Any:
    """Open a model for a command, or for any. Only its own kind's code is imported."""
    description = read_description(folder, verify=False)
    kind = description["kind"]
    if command not in (None, suited := _COMMANDS.get(kind, "reorder")):
        about = description.get("about", f"It holds a {kind} model.")
        raise UserError(
            f"{folder} is not a model for `wordorder {command}`. {about} Use `wordorder {suited}`."
        )
    if kind == PHRASE_BASED:
        from wordorder.api.phrase_based import load_system

        return load_system(folder, device, workers)
    if kind == TRANSLATION:
        from wordorder.probe.translation import load_translator

        return load_translator(folder, device)
    if kind == DETECTOR:
        from wordorder.probe.detection import load_detector

        return load_detector(folder, device)
    from wordorder.reorder.reorderer import load_reorderer

    return load_reorderer(folder, device)


def open_translator(folder: PathLike, device: "Device" = None, workers: int = 1) -> Translator:
    return _open(folder, "translate", device, workers)


def open_reorderer(folder: PathLike, device: "Device" = None) -> "Reorderer":
    return _open(folder, "reorder", device)


def open_detector(folder: PathLike, device: "Device" = None) -> "Detector":
    return _open(folder, "wrd detect", device)


def load(folder: PathLike, device: "Device" = None) -> "Reorderer | Translator | Detector":
    """Open a model folder of any kind. Its networks run on a GPU if there is one.

    The model says which languages it `reads` and `writes`, and has one of the methods `reorder`,
    `translate` and `detect`. A folder with `components/` runs the code in there.
    """
    return _open(folder, None, device)


def translate(folder: PathLike, lines: Iterable[str], *, tokenized: bool = False) -> list[str]:
    """Translate raw lines to plain text. To use a model more than once, `load` it."""
    return open_translator(folder).translate(lines, tokenized=tokenized)


def reorder_lines(folder: PathLike, lines: Iterable[str], *, raw: bool = False) -> list[str]:
    """Reorder tokenised lines, with a reorderer or a preorderer."""
    return open_reorderer(folder).reorder(lines, raw=raw)


def detect(
    folder: PathLike, lines: Iterable[str], *, tokenized: bool = False
) -> "list[Move | None]":
    """Find the moved token of each raw line, and its origin."""
    return open_detector(folder).detect(lines, tokenized=tokenized)
