"""Read and write the workflow's own files: UTF-8, LF line ends, and never half-written.

Users' files are less tidy, and go through `sources.lines` instead.
"""

import csv
import gzip
import hashlib
import io
import itertools
import json
import os
import re
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from wordorder.errors import UserError

PathLike = str | os.PathLike[str]
STATE = Path(".snakemake", "wordorder")


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def remove_leftovers(path: PathLike) -> None:
    """Remove what killed processes had written for `path` under its temporary names."""
    target = Path(path)
    for temporary in target.parent.glob(".part*"):
        if temporary.name.split(".", 2)[-1] == target.name:
            _remove(temporary)


def refuse_to_overwrite(*paths: PathLike) -> None:
    """Raise if a path exists, unless it is an empty folder."""
    for path in map(Path, paths):
        if os.path.lexists(path) and not (path.is_dir() and not any(path.iterdir())):
            raise UserError(f"{path} exists already. Remove it, or choose another name.")


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C and SIGTERM back until a few renames are done."""
    is_main, held = threading.current_thread() is threading.main_thread(), list[int]()
    kinds = [signal.SIGINT, signal.SIGTERM] * is_main
    handlers = [signal.signal(kind, lambda kind, _: held.append(kind)) for kind in kinds]
    try:
        yield
    finally:
        for kind, handler in zip(kinds, handlers, strict=True):
            signal.signal(kind, handler)
        for number in held:
            signal.raise_signal(number)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a temporary name for a file or folder, which becomes `path` if the block succeeds."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".part{os.getpid()}.{target.name}")
    _remove(temporary)
    try:
        yield temporary
        if temporary.is_dir():
            _remove(target)
        temporary.replace(target)
    finally:
        _remove(temporary)


@contextmanager
def writing(path: PathLike) -> Iterator[TextIO]:
    """Open a text file that appears only once it is complete; `.gz` names are compressed."""
    with replacing(path) as temporary, temporary.open("wb") as raw:
        # With no name and no time in the header, equal text gives equal bytes.
        binary = gzip.GzipFile("", "wb", 3, raw, mtime=0) if temporary.suffix == ".gz" else raw
        with io.TextIOWrapper(binary, encoding="utf-8", newline="\n") as file:
            yield file


def write_lines(path: PathLike, lines: Iterable[str]) -> None:
    with writing(path) as file:
        file.writelines(f"{line}\n" for line in lines)


def write_tokens(path: PathLike, sentences: Iterable[Iterable[str]]) -> None:
    write_lines(path, map(" ".join, sentences))


def read_lines(path: PathLike) -> Iterator[str]:
    """Stream a file's lines without their ends; `.gz` names are decompressed."""
    opener = gzip.open if Path(path).suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="\n") as file:
        for line in file:
            yield line.removesuffix("\n")


def read_tokens(path: PathLike) -> Iterator[list[str]]:
    return (line.split() for line in read_lines(path))


def zip_aligned(streams: Sequence[Iterable[Any]], names: Sequence[PathLike]) -> Iterator[Any]:
    """Zip line-aligned streams, and raise with the counts if one of them ends early."""
    missing = object()
    rows = itertools.zip_longest(*streams, fillvalue=missing)
    for count, row in enumerate(rows):
        if missing in row:
            counts = [count] * len(streams)
            for rest in itertools.chain([row], rows):
                counts = [n + (cell is not missing) for n, cell in zip(counts, rest, strict=True)]
            short, long = counts.index(min(counts)), counts.index(max(counts))
            raise UserError(
                f"{names[short]} has {counts[short]:,} lines but {names[long]} has "
                f"{counts[long]:,}. The files must match line for line."
            )
        yield row


def read_together(*paths: PathLike) -> Iterator[tuple[str, ...]]:
    """Stream line-aligned files together."""
    return zip_aligned([read_lines(path) for path in paths], paths)


def read_parallel(*paths: PathLike) -> Iterator[tuple[list[str], ...]]:
    """Stream line-aligned files together, each line as its tokens."""
    return zip_aligned([read_tokens(path) for path in paths], paths)


def write_table(path: PathLike, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Write a TSV file with a header. A missing or None value becomes an empty cell."""
    with writing(path) as file:
        writer = csv.DictWriter(file, columns, delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def read_table(path: PathLike) -> list[dict[str, str]]:
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def write_json(path: PathLike, value: object) -> None:
    write_lines(path, [json.dumps(value, ensure_ascii=False, indent=2)])


def read_json(path: PathLike) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))


def checksum(path: PathLike, algorithm: str = "sha256") -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()


def wrong_checksum(path: PathLike, expected: Mapping[str, str]) -> str | None:
    """Say how a file differs from the digests that it should have, each under its algorithm."""
    found = ((name, checksum(path, name), digest.lower()) for name, digest in expected.items())
    return next((f"has the {name} {a} instead of {b}" for name, a, b in found if a != b), None)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "wordorder")


def cached_checksum(path: PathLike) -> str:
    """Return a file's checksum, or "" if there is none. Only a changed file is read again."""
    if not os.path.isfile(path):
        return ""
    status = os.stat(path)
    # Unlike mtime, ctime cannot be set by a program.
    state = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    # By inode, since several model folders link to one phrase table.
    cached = STATE / "checksums" / str(status.st_ino)
    with suppress(OSError, ValueError):
        known_state, known = read_json(cached)
        if known_state == state:
            return known
    write_json(cached, [state, found := checksum(path)])
    return found


def files_in(folder: str) -> list[str]:
    """List a checkpoint's files, if it is a folder of the user's and not a name on the hub."""
    return sorted(str(path) for path in Path(folder).glob("*") if path.is_file())


def as_input(path: str) -> str:
    """Name a user's file to Snakemake. One with braces or angle brackets gets a link."""
    if (name := re.sub("[{}<>]", "_", path)) == path:
        return path
    link = STATE / "inputs" / hashlib.sha256(os.fsencode(path)).hexdigest()[:24] / Path(name).name
    link.parent.mkdir(parents=True, exist_ok=True)
    if not link.is_symlink():
        link.symlink_to(os.path.relpath(path, link.parent.resolve()))
    return str(link)


def users_inputs(paths: Iterable[str | None]) -> list[str]:
    return [as_input(path) for path in paths if path]
