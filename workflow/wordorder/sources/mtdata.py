"""Turn an id from mtdata's catalogue into downloaded files and ordinary sources.

Only mtdata's index is used. Its downloader gives up TLS verification when it retries.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wordorder.errors import UserError
from wordorder.sources.download import fetch
from wordorder.sources.language_labels import match_languages
from wordorder.sources.locations import download_name
from wordorder.util.files import PathLike

# mtdata's names for the formats, in the order in which it looks for them in an extension.
_FORMATS = {
    "tsv": "tsv",
    "csvwithheader": "csv",
    "raw": "text",
    "txt": "text",
    "tmx": "tmx",
    "sgm": "sgml",
    "wmt21xml": "xml",
}
# What Neulab's table of TED talks has in place of a missing translation.
_NEULAB_GAPS = ["__NULL__", "_ _ NULL _ _"]


def fetch_dataset(
    dataset: str, languages: Sequence[str], folder: PathLike, mirror: PathLike | None
) -> list[dict[str, Any]]:
    """Download a data set into `folder`, and return sources in the order of `languages`."""

    def local(url: str) -> str:
        path = Path(folder, download_name({"url": url}))
        if not path.exists():
            fetch(url, path, {}, mirror)
        return str(path)

    urls, readings = resolve(dataset, languages)
    paths = [local(url) for url in urls]
    place = {"file": paths[0]} if len(paths) == 1 else {"files": paths}
    return [place | reading for reading in readings]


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

    cure = "`mtdata list -id -l eng-kan` lists the ids for a pair of languages."
    try:
        key = DatasetId.parse(dataset)
    except Exception:  # It raises this very class, among others.
        raise UserError(
            f"`mtdata: {dataset}` is not an id such as Statmt-pmindia-1-eng-kan. {cure}"
        ) from None
    index = Index.get_instance()
    if key in index:
        return index[key]
    akin = [
        str(other)
        for other in index.entries
        if other.name == key.name and set(other.langs) == set(key.langs)
    ]
    if akin:
        cure = f"Did you mean {' or '.join(akin[:5])}?"
    raise UserError(f"mtdata's catalogue has no {dataset}. {cure}")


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
