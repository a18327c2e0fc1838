"""A folder of sentence statistics: an .npz file for each run, and an index that says what it is."""

import dataclasses
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wordorder.metrics.aggregates import Statistics
from wordorder.util.files import PathLike, read_json, replacing, write_json

INDEX = "index.json"


@dataclass(frozen=True)
class Run:
    """One system's output on one test set."""

    label: dict[str, Any]
    outside: bool
    signatures: dict[str, str]
    references: dict[str, str]
    """A digest of the references as each metric read them. Runs compare where theirs are equal."""


def digest(references: Iterable[Iterable[str]]) -> str:
    """Identify a set of references by their lines, in whatever order the files were named."""
    texts = sorted("\n".join(lines) for lines in references)
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def save_runs(folder: PathLike, runs: Iterable[tuple[Run, Statistics]]) -> None:
    """Write the folder, whose bytes depend only on the runs."""
    index = []
    with replacing(folder) as root:
        root.mkdir()
        for number, (run, statistics) in enumerate(runs):
            arrays = {name: np.ascontiguousarray(statistics[name]) for name in sorted(statistics)}
            np.savez_compressed(root / f"{number}.npz", allow_pickle=False, **arrays)
            index.append(dataclasses.asdict(run))
        write_json(root / INDEX, index)


def list_runs(folders: Sequence[PathLike]) -> list[tuple[Run, Path]]:
    """Return each run in the folders, with the file of its statistics."""
    return [
        (Run(**entry), Path(folder, f"{number}.npz"))
        for folder in folders
        for number, entry in enumerate(read_json(Path(folder, INDEX)))
    ]


def load_statistics(path: PathLike) -> Statistics:
    with np.load(path) as arrays:
        return dict(arrays)
