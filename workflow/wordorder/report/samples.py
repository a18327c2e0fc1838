"""The files that the page's examples come from. The Snakefile imports this: standard library."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class ReorderingSample:
    """The hold-out's test set, tokenised, with `language` as the one to put in order."""

    corpus: str
    language: str
    source: str
    target: str
    links: str
    il: str
    flip: bool
    """Whether the links run from the target to the source."""
    outputs: dict[str, str]
    """Each system's output, of the first seed."""


@dataclass(frozen=True)
class TranslationSample:
    """A phrase-based study's main test set, untokenised, with `language` as the target."""

    corpus: str
    language: str
    source: str
    reference: str
    outputs: dict[str, str]
    """Each system's detokenised output, of the first seed."""


@dataclass(frozen=True)
class WrdSample:
    """The main test set's instances, and one detector's folder of predictions."""

    label: dict[str, Any]
    x: str
    y: str
    predictions: str


@dataclass(frozen=True)
class Samples:
    reordering: list[ReorderingSample] = field(default_factory=list)
    translation: list[TranslationSample] = field(default_factory=list)
    wrd: list[WrdSample] = field(default_factory=list)

    @property
    def paths(self) -> list[str]:
        """Every file and folder that is named, once."""
        groups = [
            *([s.source, s.target, s.links, s.il, *s.outputs.values()] for s in self.reordering),
            *([s.source, s.reference, *s.outputs.values()] for s in self.translation),
            *([s.x, s.y, s.predictions] for s in self.wrd),
        ]
        return list(dict.fromkeys(path for group in groups for path in group))
