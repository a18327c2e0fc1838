"""Files count by their content, whatever their clocks say."""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from wordorder.util.files import PathLike, checksum, read_json, write_json

STATE = Path(".snakemake", "wordorder")


def content_of(path: PathLike) -> str:
    """Return a file's checksum, or "" if there is none. Only a changed file is read again."""
    if not os.path.isfile(path):
        return ""
    status = os.stat(path)
    # No program can set the time of the last change, as it can that of the last write.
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
