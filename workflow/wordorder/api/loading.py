"""Open a model folder of any kind, and the Python equivalents of the commands that take one."""

from collections.abc import Iterable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from wordorder.components import REORDERERS, is_path, trusting
from wordorder.errors import UserError
from wordorder.nn.folder import KINDS, REORDERER, Device, open_folder
from wordorder.util.files import PathLike

if TYPE_CHECKING:
    from wordorder.api.aligning import LoadedAligner
    from wordorder.probe.detection import Detector
    from wordorder.probe.moves import Move
    from wordorder.reorder.reorderer import Orderer
    from wordorder.translation.system import Translator


def open_model(folder: PathLike, command: str | None, device: Device = None, **more: int) -> Any:
    """Open a model for one command, or with None for any."""
    description = open_folder(folder)
    name = description["kind"]
    is_built_in = name in KINDS or name in REORDERERS.built_in
    if not (is_built_in or is_path(name) or REORDERERS.stored_copy(folder, name)):
        raise UserError(f"{folder} holds a model of the unknown kind '{name}'. Upgrade wordorder.")
    suited, loader = KINDS.get(name, REORDERER)
    if command not in (None, suited):
        about = description.get("about", f"It holds a {name} model.")
        raise UserError(
            f"{folder} is not a model for `wordorder {command}`. {about} Use `wordorder {suited}`."
        )
    return resolve_name(f"wordorder.{loader}")(folder, device, description, **more)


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
