"""Training examples as memory-mapped arrays, so that a training starts at once at any size."""

import hashlib
from array import array
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordorder.errors import UserError
from wordorder.files import PathLike, checksum, replacing
from wordorder.nn.vocabulary import PAD

Example = Mapping[str, Sequence[int]]
"""Named sequences of numbers. A model reads `source` and predicts `target`; it may use more."""

Indices = NDArray[np.int64]


def write_examples(folder: PathLike, examples: Iterable[Example]) -> None:
    """Stream examples to disk: for each field its values end to end, and their lengths."""
    with replacing(folder) as temporary, ExitStack() as stack:
        temporary.mkdir()
        files = {}
        for example in examples:
            for field, values in example.items():
                if field not in files:
                    files[field] = [
                        stack.enter_context((temporary / f"{field}.{part}").open("wb"))
                        for part in ("values", "lengths")
                    ]
                files[field][0].write(array("i", values))
                files[field][1].write(array("i", [len(values)]))
        if not files:
            raise UserError(f"There are no examples for {folder}. Use a larger corpus.")


class Examples:
    """A folder that `write_examples` made."""

    def __init__(self, folder: PathLike) -> None:
        self._files = sorted(Path(folder).glob("*.values")) + sorted(Path(folder).glob("*.lengths"))
        self._values = {
            path.stem: np.asarray(np.memmap(path, np.int32, "r"))
            for path in self._files
            if path.suffix == ".values"
        }
        self.lengths = {
            field: np.fromfile(Path(folder, f"{field}.lengths"), np.int32) for field in self._values
        }
        self._starts = {field: n.cumsum() - n for field, n in self.lengths.items()}
        self._longest = {field: int(n.max()) for field, n in self.lengths.items()}
        self.sizes: Indices = np.max(list(self.lengths.values()), axis=0).astype(np.int64)
        """What each example takes up in a batch: the length of its longest field."""

    def __len__(self) -> int:
        return len(self.sizes)

    def digest(self) -> str:
        """Identify the content, wherever and whenever it was written."""
        listing = "".join(f"{path.name} {checksum(path)}\n" for path in self._files)
        return hashlib.sha256(listing.encode()).hexdigest()

    def padded(self, indices: Indices, width: int | None = None) -> dict[str, Indices]:
        """Return each field of these examples as a matrix, padded on the right.

        With `width`, the shape depends on that alone, and not on the examples chosen.
        """
        batch = {}
        for field, values in self._values.items():
            lengths = self.lengths[field][indices, None]
            columns = np.arange(min(width, self._longest[field]) if width else lengths.max())
            places = self._starts[field][indices, None] + columns
            batch[field] = np.where(columns < lengths, values.take(places, mode="clip"), PAD)
        return {field: matrix.astype(np.int64) for field, matrix in batch.items()}
