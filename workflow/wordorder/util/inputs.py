"""Users' files count by their content, whatever their clocks say."""

import functools
import hashlib
import os
import re
from pathlib import Path

from wordorder.util.files import checksum, write_lines

_CACHE = Path(".snakemake", "wordorder")


def _hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:24]


@functools.cache
def content_of(path: str) -> str:
    """Return a file's checksum. It is read again only once the system has seen it change."""
    if not os.path.isfile(path):
        return ""
    status = os.stat(path)
    # No program can set the time of the last change, as it can that of the last write.
    state = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    cached = _CACHE / "checksums" / _hash(f"{os.path.realpath(path)} {state}")
    if not cached.exists():
        write_lines(cached, [checksum(path)])
    return cached.read_text().strip()


def as_input(path: str) -> str:
    """Name a user's file to Snakemake, which would take braces for a wildcard: by a link."""
    if not re.search("[{}]", path):
        return path
    link = _CACHE / "inputs" / _hash(path) / re.sub("[{}]", "_", Path(path).name)
    link.parent.mkdir(parents=True, exist_ok=True)
    if not link.is_symlink():
        link.symlink_to(os.path.relpath(path, link.parent.resolve()))
    return str(link)
