"""Where a config's sources lie on disk."""

import hashlib
import re
import zlib
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

Source = Mapping[str, Any]


class Located(NamedTuple):
    sources: list[Source]
    files: list[str]
    """All that must exist before the sources can be read."""


def file_name(url: str) -> str:
    """Return the name under which a URL's file is saved, and sought in a mirror."""
    name = PurePosixPath(unquote(urlsplit(url).path)).name
    return "download" if name in ("", "..") else name


def download_name(source: Source) -> str:
    """Name a download by its URL and checksum, and keep the name that tells its format."""
    identity = " ".join(source.get(key, "") for key in ("url", "sha256", "md5"))
    name = re.sub(r"[^\w.-]", "_", file_name(source["url"]))
    return f"{hashlib.sha256(identity.encode()).hexdigest()[:12]}/{name}"


def download_path(source: Source) -> str:
    return f"downloads/{download_name(source)}"


def dataset_listing(dataset: str, languages: Sequence[str]) -> str:
    """Name the JSON file that lists the downloaded sources of an mtdata id."""
    return f"downloads/mtdata/{dataset}/{'+'.join(languages)}.json"


def localise(sources: Sequence[Source], languages: Sequence[str], seed: object) -> Located:
    """Rewrite sources as local files, or as a generator with a seed of its own."""
    located = Located([], [])
    for number, source in enumerate(sources):
        local = dict(source)
        if "generate" in source:
            local["seed"] = zlib.crc32(repr([seed, number]).encode())
        elif "mtdata" in source:
            local["listing"] = dataset_listing(source["mtdata"], languages)
            located.files.append(local["listing"])
        elif "files" in source:
            located.files.extend(local["files"])
        else:
            local["file"] = download_path(source) if "url" in source else source["file"]
            located.files.append(local["file"])
        located.sources.append(local)
    return located
