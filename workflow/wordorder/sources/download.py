"""Get files from a mirror folder, the web or mtdata's catalogue. A cut-off download is resumed.

Of mtdata, only the index is used, since its downloader gives up TLS verification when it retries.
"""

import hashlib
import itertools
import logging
import os
import re
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

import requests
import urllib3

from wordorder.errors import UserError
from wordorder.sources.columns import match_languages
from wordorder.sources.locations import download_name, file_name
from wordorder.util.files import PathLike, checksum, replacing, write_json, wrong_checksum

logger = logging.getLogger(__name__)

RETRY_WAITS = (1, 2, 4, 8)  # seconds between attempts that get no further
TIMEOUT = (15, 60)  # seconds to connect, and of silence
PROGRESS_INTERVAL = 10

_BUSY = {408, 425, 429, 500, 502, 503, 504}
_HINT = "Check the URL, or put the file into the folder that `mirror:` names."
# mtdata's names for the formats, in the order in which it looks for them in an extension.
_FORMATS = {"tsv": "tsv", "csvwithheader": "csv", "raw": "text", "txt": "text", "tmx": "tmx"}
_FORMATS |= {"sgm": "sgml", "wmt21xml": "xml"}
# What Neulab's table of TED talks has in place of a missing translation.
_NEULAB_GAPS = ["__NULL__", "_ _ NULL _ _"]


class _Interrupted(Exception):
    """A failure that is worth retrying."""


def fetch(
    url: str, target: PathLike, checksums: Mapping[str, str], mirror: PathLike | None
) -> None:
    """Make `target` the file at `url`. `checksums` maps algorithms to the digests it must have."""
    target = Path(target)
    if mirror and (found := _find_in_mirror(url, checksums, Path(mirror).expanduser())):
        logger.info("Using %s for %s", found, url)
        _link(found, target)
        return

    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{hashlib.sha256(url.encode()).hexdigest()[:16]}.partial")
    had_partial = partial.exists()
    _download(url, partial, bool(checksums))
    problem = _why_unusable(partial, url, checksums)
    if problem and had_partial:
        logger.warning("The resumed download of %s %s. Starting afresh.", url, problem)
        partial.unlink()
        _download(url, partial, bool(checksums))
        problem = _why_unusable(partial, url, checksums)
    if problem:
        partial.unlink()
        raise UserError(
            f"{url} {problem}, so it was discarded. Check the URL, and correct the source's "
            "checksum if you know the file to have changed."
        )
    partial.replace(target)


def _why_unusable(path: Path, url: str, checksums: Mapping[str, str]) -> str | None:
    """Say why a file cannot be the one that was asked for."""
    if not _size(path):
        return "is empty"
    if not checksums and not file_name(url).endswith((".html", ".htm")):
        with path.open("rb") as file:
            if file.read(1024).lstrip().lower().startswith((b"<!doctype html", b"<html")):
                return "is a web page (perhaps a login or a preview) instead of the file itself"
    return wrong_checksum(path, checksums)


def _find_in_mirror(url: str, checksums: Mapping[str, str], mirror: Path) -> Path | None:
    if not mirror.is_dir():
        raise UserError(f"The mirror {mirror} is not a folder. Correct `mirror:`, or remove it.")
    usable = []
    for path in _files_named(file_name(url), mirror):
        if problem := _why_unusable(path, url, checksums):
            logger.warning("Not using %s, which %s.", path, problem)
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
        logger.warning("Taking %s for %s by its name alone: no checksum is given.", best[0], url)
    return best[0]


def _shared_ending(path: Path, url: str) -> int:
    """Count the names in which a path and a URL agree, from the end."""
    names = PurePosixPath(unquote(urlsplit(url).path)).parts
    pairs = zip(reversed(path.parts), reversed(names), strict=False)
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
            raise UserError(f"No secure connection to {url}: {error}. {_HINT}") from None
        except (ValueError, requests.TooManyRedirects) as error:
            raise UserError(f"{url} is no usable http(s) URL: {error}. {_HINT}") from None
        except (_Interrupted, requests.RequestException, urllib3.exceptions.HTTPError) as error:
            if _size(partial) > furthest:
                waits, furthest = iter(RETRY_WAITS), _size(partial)
            if (wait := next(waits, None)) is None:
                raise UserError(
                    f"Could not download {url}: {error}. Run again to go on from here or, on a "
                    f"machine with no network, put {file_name(url)} into the folder that "
                    "`mirror:` names."
                ) from None
            logger.warning("%s: %s. Trying again in %d s.", url, error, wait)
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
            raise UserError(f"{url} answered {status} {response.reason}. {_HINT}")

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
                logger.info("%s: %.1f%s MB", response.url, file.tell() / 1e6, of_total)
                next_report = time.monotonic() + PROGRESS_INTERVAL
    if total is not None and _size(partial) != total:
        raise _Interrupted(f"received {_size(partial):,} of {total:,} bytes")
    logger.info("%s: complete at %.1f MB", response.url, _size(partial) / 1e6)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def fetch_dataset(
    dataset: str, languages: Sequence[str], listing: Path, mirror: PathLike | None
) -> None:
    """Download a data set beside `listing`, which gets its sources in the order of `languages`."""

    def local(url: str) -> str:
        path = listing.parent / download_name({"url": url})
        if not path.exists():
            fetch(url, path, {}, mirror)
        return str(path)

    urls, readings = resolve(dataset, languages)
    paths = [local(url) for url in urls]
    place = {"file": paths[0]} if len(paths) == 1 else {"files": paths}
    write_json(listing, [place | reading for reading in readings])


def resolve(dataset: str, languages: Sequence[str]) -> tuple[list[str], list[dict[str, Any]]]:
    """Return, with no network, a data set's URLs and the options of each source in them."""
    entry = _look_up(dataset)
    sides = _sides(entry, languages)
    extension = entry.in_ext or entry.ext
    kind = next((ours for theirs, ours in _FORMATS.items() if theirs in extension), None)
    if kind is None:
        raise UserError(
            f"`mtdata: {dataset}` is in mtdata's format '{extension}', which is not read here. "
            "Get it with `mtdata get`, and list the result under `files:`."
        )
    urls = [entry.url] if isinstance(entry.url, str) else [entry.url[side] for side in sides]
    members = list(entry.in_paths or ())
    paired = len(entry.did.langs) == 2
    file_a_side = not isinstance(entry.url, str) or (kind in ("text", "sgml") and len(members) == 2)

    options: dict[str, Any] = {"format": kind}
    if kind in ("tsv", "csv"):
        columns = entry.cols or ((0,) if file_a_side else (0, 1))
        options["columns"] = [columns[0 if file_a_side else side] + 1 for side in sides]
    elif kind == "text" and paired and not file_a_side:
        options = {"format": "tsv", "columns": [side + 1 for side in sides]}
    if kind == "csv":
        options["header"] = True
    if entry.did.group == "Neulab":
        options |= {"header": True, "missing": _NEULAB_GAPS}

    if paired and file_a_side and members:
        return urls, [options | {"members": [members[side] for side in sides]}]
    return urls, [options | {"members": [member]} for member in members] or [options]


def _look_up(dataset: str) -> Any:
    # Its index takes half a minute to build.
    from mtdata.entry import DatasetId
    from mtdata.index import Index

    hint = "`mtdata list -id -l eng-kan` lists the ids for a pair of languages."
    try:
        key = DatasetId.parse(dataset)
    except Exception:  # It raises this very class, among others.
        raise UserError(
            f"`mtdata: {dataset}` is not an id such as Statmt-pmindia-1-eng-kan. {hint}"
        ) from None
    index = Index.get_instance()
    if key in index:
        return index[key]
    similar = [
        str(other)
        for other in index.entries
        if other.name == key.name and set(other.langs) == set(key.langs)
    ]
    if similar:
        hint = f"Did you mean {' or '.join(similar[:5])}?"
    raise UserError(f"mtdata's catalogue has no {dataset}. {hint}")


def _sides(entry: Any, languages: Sequence[str]) -> list[int]:
    """Return the data set's side for each language."""
    from mtdata.iso import iso3_code

    tags = [str(tag) for tag in entry.did.langs]
    parts = [re.split("[-_]", code) for code in languages]
    codes = [[iso3_code(first, default=first), *rest] for first, *rest in parts]
    # The user chose this id, so a region or script need only match if it tells the sides apart.
    for wanted in (["_".join(code) for code in codes], [code[0] for code in codes]):
        sides = [side for side in match_languages(tags, wanted) if side is not None]
        if len(sides) == len(languages):
            return sides
    raise UserError(
        f"`mtdata: {entry.did}` is in {' and '.join(tags)}, but the corpus is in "
        f"{' and '.join(languages)}. Choose another id, or correct `languages:`."
    )
