"""What a reader of one file needs to know."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Role = Literal["source", "output", "reference"]

SAMPLE_SIZE = 1000
"""The rows at a source's start by which its columns and languages are judged."""


@dataclass(frozen=True)
class Options:
    """The settings of a source that say how to read one of its files."""

    languages: Sequence[str]
    columns: Sequence[int | str] | None = None
    header: bool | None = None
    delimiter: str | None = None
    encoding: str | None = None
    line_for_line: bool = False
    """Whether another file, of text or links, counts on the blank rows too."""
    role: Role | None = None
    """What a command's file of one language is for."""
    column: str | None = None
    """The field that the command's user named, for the files in which there is a choice."""
