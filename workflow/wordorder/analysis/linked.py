"""A source and its translations, tokenised and linked, in memory and as a folder."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import NamedTuple, Self

from wordorder.util.files import PathLike, read_json, read_lines, write_lines

REFERENCE = "reference"
OUTPUTS = ("report.html", "scores.tsv", "sentences.tsv", "tables", "figures", "links")
CACHE = "links/.cache"
_INDEX, _SOURCE = "index.json", "source.txt"

Arc = tuple[int, int, str]
"""The positions of a head and its dependent, from 0, and their relation without its subtype."""


class Translation(NamedTuple):
    name: str
    lines: Sequence[str]
    links: Sequence[str] = ()
    """A line of Pharaoh links, from the source, for each of `lines`."""
    outside: bool = True
    """Whether it is a user's file. Those are screened for lines that are not translations."""


@dataclass(frozen=True)
class Linked:
    source: Sequence[str]
    translations: Sequence[Translation]
    """The first is the baseline."""
    languages: Sequence[str]
    signature: str = "the user"
    """Says where the links come from."""
    left_out: dict[int, str] = field(default_factory=dict)
    """The lines that count for no translation, from 0, each with the reason."""
    remarks: Sequence[str] = ()
    """Notes for the reader on which lines were left out, and what text was removed."""
    arcs: Sequence[Sequence[Arc]] = ()
    """Each source line's dependency tree, if the user has given trees."""

    @cached_property
    def kept(self) -> list[int]:
        return [line for line in range(len(self.source)) if line not in self.left_out]

    @property
    def reference(self) -> Translation | None:
        return next((each for each in self.translations if each.name == REFERENCE), None)

    def save(self, folder: PathLike) -> None:
        names = [each.name for each in self.translations]
        write_lines(Path(folder, _SOURCE), self.source)
        for stem, translation in zip(_stems(names), self.translations, strict=True):
            write_lines(Path(folder, f"{stem}.txt"), translation.lines)
            write_lines(Path(folder, f"{stem}.links"), translation.links)
        facts = {key: getattr(self, key) for key in ("languages", "signature", "remarks", "arcs")}
        index = {"names": names, "left_out": [*self.left_out.items()], **facts}
        write_lines(Path(folder, _INDEX), [json.dumps(index, ensure_ascii=False)])

    @classmethod
    def load(cls, folder: PathLike) -> Self:
        def lines(name: str) -> list[str]:
            return list(read_lines(Path(folder, name)))

        index = read_json(Path(folder, _INDEX))
        names, left_out = index.pop("names"), dict(index.pop("left_out", []))
        translations = [
            Translation(name, lines(f"{stem}.txt"), lines(f"{stem}.links"))
            for name, stem in zip(names, _stems(names), strict=True)
        ]
        return cls(lines(_SOURCE), translations, left_out=left_out, **index)


def distinct(names: Sequence[str], taken: Sequence[str] = ()) -> Iterator[str]:
    """Add -2, -3 and so on to repeated names, ignoring case."""
    seen = {name.lower() for name in taken}
    for name in names:
        options = (name if n == 1 else f"{name}-{n}" for n in range(1, len(seen) + 2))
        yield (free := next(option for option in options if option.lower() not in seen))
        seen.add(free.lower())


def _stems(names: Sequence[str]) -> Iterator[str]:
    plain = [re.sub(r"[^\w.+-]+", "_", PurePath(name).name)[:60].lstrip(".") for name in names]
    return distinct(plain, taken=["source", ""])
