"""Training examples as memory-mapped arrays, so that a training starts at once at any size."""

import copy
import hashlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from wordorder.errors import UserError
from wordorder.text.subwords import PAD
from wordorder.util.files import PathLike, checksum, replacing
from wordorder.util.parallel import chunked, ordered_map

Example = Mapping[str, Sequence[int]]
"""Named sequences of numbers. A model reads `source` and predicts `target`; it may use more."""

Indices = NDArray[np.int64]
Item = TypeVar("Item")


def write_examples(
    folder: PathLike, number: Callable[[Item], Example], items: Iterable[Item], workers: int = 1
) -> None:
    """Stream each item's example to disk: for each field its values end to end, and the lengths."""

    def pack(chunk: list[Item]) -> dict[str, bytes]:
        files: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        for item in chunk:
            for field, values in number(item).items():
                files[f"{field}.values"].extend(values)
                files[f"{field}.lengths"].append(len(values))
        return {name: numbers.tobytes() for name, numbers in files.items()}

    with replacing(folder) as temporary:
        temporary.mkdir()
        for packed in ordered_map(pack, chunked(items, 2000), workers, 1):
            for name, data in packed.items():
                with (temporary / name).open("ab") as file:
                    file.write(data)
        if not any(temporary.iterdir()):
            raise UserError(f"There are no examples for {folder}. Use a larger corpus.")


class Examples:
    """A folder that `write_examples` made, and any `states`: a row for each of `source`."""

    def __init__(self, folder: PathLike, states: PathLike | None = None) -> None:
        self._states = np.load(states, "r") if states else None
        self._files = sorted(Path(folder).glob("*.values")) + sorted(Path(folder).glob("*.lengths"))
        files = {path.stem: path for path in self._files if path.suffix == ".values"}
        self._values = {f: np.asarray(np.memmap(path, np.int32, "r")) for f, path in files.items()}
        self.lengths = {f: np.fromfile(Path(folder, f"{f}.lengths"), np.int32) for f in files}
        self._starts = {field: n.cumsum() - n for field, n in self.lengths.items()}
        self._longest = {field: int(n.max()) for field, n in self.lengths.items()}
        self.sizes: Indices = np.max(list(self.lengths.values()), axis=0).astype(np.int64)
        """What each example takes up in a batch: the length of its longest field."""

    def __len__(self) -> int:
        return len(self.sizes)

    def subset(self, indices: Indices) -> Self:
        part = copy.copy(self)
        part.lengths = {field: n[indices] for field, n in self.lengths.items()}
        part._starts = {field: n[indices] for field, n in self._starts.items()}
        part.sizes = self.sizes[indices]
        return part

    def share(self, field: str, value: int) -> float:
        """Return how much of a field is this value."""
        values = self._values[field]
        parts = np.array_split(values, len(values) // 10_000_000 + 1)
        return sum(np.count_nonzero(part == value) for part in parts) / len(values)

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
            matrix = np.where(columns < lengths, values.take(places, mode="clip"), PAD)
            batch[field] = matrix.astype(np.int64)
            if field == "source" and self._states is not None:
                batch["states"] = np.asarray(self._states.take(places, 0, mode="clip"))
        return batch
