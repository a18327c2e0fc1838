"""What a model says of itself, and the step from a trained network to a model folder."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from wordorder.config.models import Decoding
from wordorder.config.types import structure
from wordorder.errors import UserError
from wordorder.nn.folder import RAW_TEXT, open_folder, writing_folder
from wordorder.text.profile import Profile
from wordorder.util.files import PathLike

logger = logging.getLogger(__name__)

PROFILE = "language.json"


@dataclass(frozen=True)
class Card:
    about: str
    reads: str
    """A language's code."""
    writes: str | None
    """None for a model that writes positions."""
    decoding: Decoding = field(default_factory=Decoding)


@dataclass(frozen=True)
class TrainedModel:
    """What every model that `wordorder.load` returns has."""

    folder: Path
    card: Card

    @property
    def reads(self) -> str:
        return self.card.reads

    @property
    def writes(self) -> str | None:
        return self.card.writes

    def check_language(self, sentences: Sequence[Sequence[str]]) -> None:
        """Warn of text that is unlike the model's training text."""
        path = self.folder / PROFILE
        if path.is_file() and not Profile.load(path).fits(sentences):
            logger.warning(
                f"The text does not look like the {self.reads} that {self.folder} was trained on. "
                f"{self.card.about}"
            )


def as_lines(lines: Iterable[str]) -> Iterable[str]:
    if isinstance(lines, str):
        raise UserError("A model takes a list of lines, not one string. Write [line].")
    return lines


def stored_card(description: Mapping[str, Any], usual: Card) -> Card:
    """Read a folder's card. One of format 1 has none, and gets the `usual`."""
    return structure(Card, description) if "reads" in description else usual


def publish(
    network: PathLike,
    profile: PathLike,
    folder: PathLike,
    card: Card,
    facts: Mapping[str, str],
    pipeline: PathLike | None = None,
    preorderer: PathLike | None = None,
) -> None:
    """Make a model folder of a trained network."""
    parts = {".": network, PROFILE: profile, RAW_TEXT: pipeline, "preorderer": preorderer}
    contents = {name: path for name, path in parts.items() if path}
    with writing_folder(folder, asdict(card) | open_folder(network) | dict(facts), contents):
        pass
