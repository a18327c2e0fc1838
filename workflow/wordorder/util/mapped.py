"""Folders of flat arrays, which are mapped into memory and so open at once at any size."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from wordorder.errors import UserError
from wordorder.util.arrays import Array
from wordorder.util.files import PathLike, read_json, replacing, write_json

# Raise this with any change to a stored record or hash.
VERSION = 1
_CONTENTS = "contents.json"
_CURE = "Copy the folder again, or rerun the study that made it."


@contextmanager
def creating(folder: PathLike, kind: str) -> Iterator[Path]:
    """Yield an empty folder to `append` to, which becomes `folder` once it is complete."""
    with replacing(folder) as temporary:
        temporary.mkdir()
        yield temporary
        sizes = {path.name: path.stat().st_size for path in sorted(temporary.iterdir())}
        write_json(temporary / _CONTENTS, {"kind": kind, "version": VERSION, "bytes": sizes})


def append(folder: Path, name: str, items: Array) -> None:
    with open(folder / f"{name}.bin", "ab") as file:
        file.write(np.ascontiguousarray(items).view(np.uint8).data)


class Store:
    """A finished folder, for reading."""

    def __init__(self, folder: PathLike, kind: str) -> None:
        self.folder = Path(folder)
        path = self.folder / _CONTENTS
        try:
            contents = read_json(path)
            found, version = contents["kind"], contents["version"]
            self.sizes = {**contents["bytes"]}
        except OSError as error:
            raise UserError(f"Cannot read {path}: {error.strerror}. {_CURE}") from None
        except (ValueError, KeyError, TypeError):
            raise UserError(f"{path} is damaged. {_CURE}") from None
        if found != kind:
            raise UserError(f"{folder} holds a {found}, where a {kind} is needed.")
        if version != VERSION:
            raise UserError(
                f"{folder} is in format {version}, and this version of wordorder reads format "
                f"{VERSION}. Use the version that made it, or rerun the study."
            )

    def array(self, name: str, dtype: DTypeLike) -> Array:
        """Map a file, read-only."""
        path = self.folder / f"{name}.bin"
        try:
            size = path.stat().st_size
            if size != self.sizes.get(path.name):
                raise UserError(f"{path} is not of the size that {_CONTENTS} gives. {_CURE}")
            # An empty file cannot be mapped.
            return np.frombuffer(np.memmap(path, mode="r") if size else b"", dtype)
        except OSError as error:
            raise UserError(f"Cannot read {path}: {error.strerror}. {_CURE}") from None
