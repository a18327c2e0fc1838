"""Get a file from a mirror folder or the web. A cut-off download is resumed, and never used."""

import hashlib
import itertools
import logging
import os
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import requests
import urllib3

from wordorder.errors import UserError
from wordorder.sources.locations import file_name
from wordorder.util.files import PathLike, checksum, replacing

log = logging.getLogger(__name__)

RETRY_WAITS = (1, 2, 4, 8)  # seconds between attempts that get no further
TIMEOUT = (15, 60)  # seconds to connect, and of silence
PROGRESS_INTERVAL = 10

_BUSY = {408, 425, 429, 500, 502, 503, 504}
_CURE = "Check the URL, or put the file into the folder that `mirror:` names."


class _Interrupted(Exception):
    """A failure that another attempt may not meet."""


def fetch(
    url: str, target: PathLike, checksums: Mapping[str, str], mirror: PathLike | None
) -> None:
    """Make `target` the file at `url`. `checksums` maps algorithms to the digests it must have."""
    target = Path(target)
    if mirror and (found := _find_in_mirror(url, checksums, Path(mirror).expanduser())):
        log.info("Using %s for %s", found, url)
        _link(found, target)
        return

    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{hashlib.sha256(url.encode()).hexdigest()[:16]}.partial")
    had_partial = partial.exists()
    _download(url, partial, bool(checksums))
    fault = _fault(partial, url, checksums)
    if fault and had_partial:
        log.warning("The resumed download of %s %s. Starting afresh.", url, fault)
        partial.unlink()
        _download(url, partial, bool(checksums))
        fault = _fault(partial, url, checksums)
    if fault:
        partial.unlink()
        raise UserError(
            f"{url} {fault}, so it was discarded. Check the URL, and correct the source's "
            "checksum if you know the file to have changed."
        )
    partial.replace(target)


def _fault(path: Path, url: str, checksums: Mapping[str, str]) -> str | None:
    """Say why a file cannot be the one that was asked for."""
    if not _size(path):
        return "is empty"
    for algorithm, expected in checksums.items():
        if (actual := checksum(path, algorithm)) != expected.strip().lower():
            return f"has the {algorithm} {actual} instead of {expected}"
    if not checksums and not file_name(url).endswith((".html", ".htm")):
        with path.open("rb") as file:
            if file.read(1024).lstrip().lower().startswith((b"<!doctype html", b"<html")):
                return "is a web page (perhaps a login or a preview) instead of the file itself"
    return None


def _find_in_mirror(url: str, checksums: Mapping[str, str], mirror: Path) -> Path | None:
    if not mirror.is_dir():
        raise UserError(f"The mirror {mirror} is not a folder. Correct `mirror:`, or remove it.")
    usable = []
    for path in _files_named(file_name(url), mirror):
        if fault := _fault(path, url, checksums):
            log.warning("Not using %s, which %s.", path, fault)
        elif checksums:
            return path
        else:
            usable.append(path)
    if not usable:
        return None

    # Names such as test.tgz recur, so the file whose folders follow the URL furthest wins.
    likeness = {path: _shared_ending(path, url) for path in usable}
    best = [path for path in usable if likeness[path] == max(likeness.values())]
    if len(best) > 1 and len({checksum(path) for path in best}) > 1:
        raise UserError(
            f"The mirror has different files that could be {url}: {', '.join(map(str, best))}. "
            "Give the source a `sha256:`, or name the mirror's folders as in the URL."
        )
    if likeness[best[0]] == 1:
        log.warning("Taking %s for %s by its name alone: no checksum is given.", best[0], url)
    return best[0]


def _shared_ending(path: Path, url: str) -> int:
    """Count the names in which a path and a URL agree, from the end."""
    pairs = zip(
        reversed(path.parts),
        reversed(PurePosixPath(unquote(urlsplit(url).path)).parts),
        strict=False,
    )
    return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _files_named(name: str, mirror: Path) -> Iterator[Path]:
    visited = set()
    for folder, subfolders, _ in os.walk(mirror, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders.sort()
        if os.path.isfile(path := Path(folder, name)):
            yield path


def _link(found: Path, target: Path) -> None:
    if found.resolve() == target.resolve():
        return
    with replacing(target) as temporary:
        try:
            # Not a hard link: Snakemake touches its outputs, and that would reach the mirror.
            temporary.symlink_to(found.resolve())
        except OSError:
            shutil.copyfile(found, temporary)


def _download(url: str, partial: Path, verified: bool) -> None:
    """Complete `partial`, and keep trying for as long as attempts get further."""
    version = partial.with_suffix(".version")
    waits, furthest = iter(RETRY_WAITS), _size(partial)
    while True:
        try:
            _attempt(url, partial, version, verified)
            version.unlink()
            return
        except requests.exceptions.SSLError as error:
            raise UserError(f"No secure connection to {url}: {error}. {_CURE}") from None
        except (ValueError, requests.TooManyRedirects) as error:
            raise UserError(f"{url} is no usable http(s) URL: {error}. {_CURE}") from None
        except (_Interrupted, requests.RequestException, urllib3.exceptions.HTTPError) as error:
            if _size(partial) > furthest:
                waits, furthest = iter(RETRY_WAITS), _size(partial)
            if (wait := next(waits, None)) is None:
                raise UserError(
                    f"Could not download {url}: {error}. Run again to go on from here or, on a "
                    f"machine with no network, put {file_name(url)} into the folder that "
                    "`mirror:` names."
                ) from None
            log.warning("%s: %s. Trying again in %d s.", url, error, wait)
            time.sleep(wait)


def _attempt(url: str, partial: Path, version: Path, verified: bool) -> None:
    """Make one request. `version` keeps the server's tag for the bytes that `partial` holds."""
    tag = version.read_text(encoding="utf-8") if version.exists() else ""
    # With neither a tag nor a checksum, halves of two versions could be joined unnoticed.
    start = _size(partial) if tag or verified else 0
    headers = {"Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
        if tag:
            headers["If-Range"] = tag

    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
        status = response.status_code
        if status in _BUSY:
            raise _Interrupted(f"the server answered {status} {response.reason}")
        if status == 200:
            length = response.headers.get("Content-Length", "")
            start, total = 0, int(length) if length.isdecimal() else None
        elif status in (206, 416):
            span = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", response.headers.get("Content-Range", ""))
            if not span or int(span[1]) != start:
                partial.unlink(missing_ok=True)
                raise _Interrupted("the server cannot go on from where the download stopped")
            total = int(span[2])
        else:
            raise UserError(f"{url} answered {status} {response.reason}. {_CURE}")

        if not start:
            partial.write_bytes(b"")
        version.write_text(_version_tag(response.headers), encoding="utf-8")
        _receive(response, partial, total)


def _version_tag(headers: Mapping[str, str]) -> str:
    etag = headers.get("ETag", "")
    # A weak tag is not allowed in If-Range.
    return etag if etag.startswith('"') else headers.get("Last-Modified", "")


def _receive(response: requests.Response, partial: Path, total: int | None) -> None:
    of_total = f" of {total / 1e6:,.1f}" if total else ""
    next_report = 0.0
    with partial.open("ab") as file:
        # Some servers label a .gz file as gzip-encoded, and checksums are of the file as it is.
        for block in response.raw.stream(1 << 16, decode_content=False):
            file.write(block)
            if time.monotonic() >= next_report:
                log.info("%s: %.1f%s MB", response.url, file.tell() / 1e6, of_total)
                next_report = time.monotonic() + PROGRESS_INTERVAL
    if total is not None and _size(partial) != total:
        raise _Interrupted(f"received {_size(partial):,} of {total:,} bytes")
    log.info("%s: complete at %.1f MB", response.url, _size(partial) / 1e6)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
