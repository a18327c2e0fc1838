"""Words and phrases as arrays of integers, in memory or mapped from a folder on disk."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wordorder.errors import UserError
from wordorder.util.files import PathLike, read_json, replacing, write_json

Array = NDArray[Any]

# Casts for compiled code. Numba treats their results as ints, which NumPy's own types do not say.
int32: Any = np.int32
int64: Any = np.int64

# Stored tables depend on these. NumPy promises that a seed's raw stream never changes.
_FACTORS = np.asarray(np.random.PCG64(0).random_raw(32)) | np.uint64(1)
# Raise this with any change to a stored record or hash.
VERSION = 1
_CONTENTS = "contents.json"
_HINT = "Copy the folder again, or rerun the study that made it."


class Vocabulary(dict[str, int]):
    """Numbers words in the order in which they are first looked up."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        super().__init__((word, number) for number, word in enumerate(words))

    def __missing__(self, word: str) -> int:
        self[word] = number = len(self)
        return number


def windows(words: Array, starts: Array, lengths: Array, width: int) -> Array:
    """Return the given stretches of `words` as rows, padded with zeros."""
    columns = np.arange(width)
    return words.take(starts[:, None] + columns, mode="clip") * (columns < lengths[:, None])


def row_hashes(rows: Array) -> Array:
    """Hash rows of up to 32 integers of 32 bits. Two different rows agree about once in 2**64."""
    return np.einsum("ij,j->i", rows, _FACTORS[: rows.shape[1]], dtype=np.uint64, casting="unsafe")


def locate(sorted_keys: Array, keys: Array) -> Array:
    """Return each key's index in `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(keys.shape, -1)
    places = np.searchsorted(sorted_keys, keys).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == keys, places, -1)


def group(keys: Array) -> tuple[Array, Array]:
    """Number the distinct keys in order; return one member of each group, and each key's group."""
    distinct, groups = np.unique(keys, return_inverse=True)
    members = np.empty(len(distinct), np.int64)
    members[groups] = np.arange(len(keys))
    return members, groups


def ranges(starts: Array, lengths: Array) -> Array:
    """Concatenate `range(start, start + length)` for each pair."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - ends + lengths, lengths) + np.arange(lengths.sum())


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
            raise UserError(f"Cannot read {path}: {error.strerror}. {_HINT}") from None
        except (ValueError, KeyError, TypeError):
            raise UserError(f"{path} is damaged. {_HINT}") from None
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
                raise UserError(f"{path} is not of the size that {_CONTENTS} gives. {_HINT}")
            # An empty file cannot be mapped.
            return np.frombuffer(np.memmap(path, mode="r") if size else b"", dtype)
        except OSError as error:
            raise UserError(f"Cannot read {path}: {error.strerror}. {_HINT}") from None


def _hashes(words: Iterable[str]) -> Array:
    digests = (hashlib.blake2b(word.encode(), digest_size=8).digest() for word in words)
    return np.frombuffer(b"".join(digests), np.uint64)


def write_word_index(folder: Path, name: str, words: list[str]) -> None:
    """Store words, each of which has its place in the list as its number."""
    spellings, hashes = [word.encode() for word in words], _hashes(words)
    order = np.argsort(hashes)
    append(folder, f"{name}-text", np.frombuffer(b"".join(spellings), np.uint8))
    append(folder, f"{name}-starts", np.cumsum([0, *map(len, spellings)], dtype=np.int64))
    append(folder, f"{name}-hashes", hashes[order])
    append(folder, f"{name}-numbers", order.astype(np.int32))


class WordIndex:
    def __init__(self, store: Store, name: str) -> None:
        self._text = store.array(f"{name}-text", np.uint8).data
        self._starts = store.array(f"{name}-starts", np.int64)
        self._hashes = store.array(f"{name}-hashes", np.uint64)
        self._numbers = store.array(f"{name}-numbers", np.int32)

    def __len__(self) -> int:
        return len(self._numbers)

    def numbers(self, words: Iterable[str]) -> Array:
        """Return each word's number. A word that is not listed gets 0."""
        places = locate(self._hashes, _hashes(words))
        return np.where(places >= 0, self._numbers[places], 0)

    def words(self, numbers: Array) -> list[str]:
        spans = zip(self._starts[numbers].tolist(), self._starts[numbers + 1].tolist(), strict=True)
        return [str(self._text[start:end], "utf-8") for start, end in spans]
