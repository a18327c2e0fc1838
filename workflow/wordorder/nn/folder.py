"""The model folder: a self-contained, movable model, with a description and checksums.

docs/models.md lists its files. Format 1 has no checksums, languages or search settings.
"""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from wordorder.config.models import Decoding
from wordorder.config.types import structure
from wordorder.errors import UserError
from wordorder.util.files import PathLike, checksum, files_in, read_json, replacing, write_json

if TYPE_CHECKING:
    import torch

Description: TypeAlias = Mapping[str, Any]
Device: TypeAlias = "str | torch.device | None"

FORMAT = 2
DESCRIPTION, WEIGHTS, HISTORY = "model.json", "weights.safetensors", "training.tsv"
TEXT, TARGET_TEXT, RAW_TEXT = "text", "target-text", "raw-text"
PHRASE_BASED, TRANSLATION, DETECTOR, ALIGNER = "phrase-based", "translation", "detector", "aligner"
LM, LANGUAGE_MODEL = "lm", "language-model"
PROFILE = "language.json"
PHRASE_TABLE = "phrase-table"


class Kind(NamedTuple):
    command: str
    loader: str
    """As `module:function`, so that only this kind's code is imported."""


REORDERER = Kind("reorder", "reorder.fusion:load_orderer")
KINDS = {
    PHRASE_BASED: Kind("translate", "translation.system:load_system"),
    TRANSLATION: Kind("translate", "translation.system:load_system"),
    DETECTOR: Kind("wrd detect", "probe.detection:load_detector"),
    ALIGNER: Kind("align", "api.aligning:load_folder"),
    LM: REORDERER,
}
"""By the `kind` in model.json. A reorderer's folder has the reorderer's name there instead."""

_MAX_HASHED_BYTES = 1 << 28
"""Larger files are checked only by size, so that a phrase table of any size opens at once."""
_HINT = "Copy the model folder again."


def _link(source: PathLike, target: PathLike) -> None:
    """Several systems share large tables, so a file is copied only where it cannot be linked."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


def _fingerprint(path: Path) -> dict[str, int | str]:
    size = path.stat().st_size
    return (
        {"bytes": size, "sha256": checksum(path)} if size <= _MAX_HASHED_BYTES else {"bytes": size}
    )


@contextmanager
def writing_folder(
    folder: PathLike, description: Mapping[str, Any], contents: Mapping[str, PathLike]
) -> Iterator[Path]:
    """Start a model folder with `contents`, files or folders, and yield it for more to be added."""
    with replacing(folder) as temporary:
        temporary.mkdir()
        for name, path in contents.items():
            if Path(path).is_dir():
                unwanted = shutil.ignore_patterns(".*", "__pycache__")
                shutil.copytree(path, temporary / name, False, unwanted, _link, dirs_exist_ok=True)
            else:
                _link(path, temporary / name)
        yield temporary
        paths = (p for p in sorted(temporary.rglob("*")) if p.is_file())
        files = {p.relative_to(temporary).as_posix(): _fingerprint(p) for p in paths}
        files.pop(DESCRIPTION, None)
        write_json(temporary / DESCRIPTION, {**description, "format": FORMAT, "files": files})


def read_description(folder: PathLike) -> dict[str, Any]:
    """Read a folder's model.json."""
    path = Path(folder, DESCRIPTION)
    if not path.is_file():
        raise UserError(
            f"{folder} is not a model folder: it has no {DESCRIPTION}. "
            "Name a folder such as results/demo/models/reordering/en-kn/kn/pointer/seed1."
        )
    try:
        description = read_json(path)
        version = description["format"]
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged ({error}). {_HINT}") from error
    if version > FORMAT:
        raise UserError(
            f"{path} has format {version}, but this wordorder reads up to {FORMAT}. Upgrade it."
        )
    return description


def open_folder(folder: PathLike) -> dict[str, Any]:
    """Read a folder's description, and check its files against that."""
    description = read_description(folder)
    for name, expected in description.get("files", {}).items():
        file = Path(folder, name)
        if not file.is_file():
            raise UserError(f"{file} is missing. {_HINT}")
        if _fingerprint(file) != expected:
            raise UserError(
                f"{file} is cut short or changed: it is not the file of {expected['bytes']:,} "
                f"bytes that {DESCRIPTION} records. {_HINT}"
            )
    return description


def checksums(folder: str) -> list[str]:
    return list(map(checksum, files_in(folder)))


def pinned_name(origin: Mapping[str, Any]) -> str:
    """Name the checkpoint that a model was made with, and check that a folder is still the same."""
    name = origin["checkpoint"]
    if not origin["revision"] and checksums(name) != origin["files"]:
        raise UserError(
            f"This model needs the checkpoint in {name}, which is gone or has changed. Put it back."
        )
    return f"{name}@{origin['revision']}" if origin["revision"] else name


@dataclass(frozen=True)
class Card:
    about: str
    reads: str
    """A language's code."""
    writes: str | None
    """None for a model that writes positions."""
    decoding: Decoding = field(default_factory=Decoding)

    def or_stored(self, description: Description) -> "Card":
        """Return the card in a description, or this one for format 1, which stored none."""
        return structure(Card, description) if "reads" in description else self


def publish(folder: PathLike, description: dict[str, Any], contents: dict[str, str]) -> None:
    """Make a model folder of its parts. The part `.` is a trained network's own folder."""
    trained = open_folder(contents["."]) if "." in contents else {}
    with writing_folder(folder, trained | description, contents):
        pass
