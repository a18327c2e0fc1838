"""The files that the page's examples come from."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class TextSample:
    """A main test set, with `language` as the one that is written. Only a reorderer's has links."""

    corpus: str
    language: str
    source: str
    reference: str
    outputs: dict[str, str]
    """Each system's output, of the first seed."""
    links: str = ""
    flip: bool = False
    """Whether the links run from the target to the source."""
    il: str = ""


@dataclass(frozen=True)
class WrdSample:
    """The main test set's instances, and one detector's folder of predictions."""

    label: dict[str, Any]
    x: str
    y: str
    predictions: str


@dataclass(frozen=True)
class Samples:
    reordering: list[TextSample] = field(default_factory=list)
    translation: list[TextSample] = field(default_factory=list)
    wrd: list[WrdSample] = field(default_factory=list)
