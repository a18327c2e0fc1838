"""The settings of a network, of its training and of its search. The schema describes each key."""

from dataclasses import dataclass
from typing import Literal

SIZE_KEYS = ("layers", "width", "feed_forward", "heads")


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """A network's config. Components get one."""

    layers: int
    width: int
    feed_forward: int
    heads: int
    encoder: str = "san"
    dropout: float = 0
    attention_dropout: float = 0
    word_dropout: float = 0
    label_smoothing: float = 0
    pretrained: str | None = None


@dataclass(frozen=True, kw_only=True)
class Optimisation:
    steps: int
    batch_size: int
    learning_rate: float
    validate_every: int
    batch_unit: Literal["tokens", "sentences"] = "tokens"
    accumulate: int = 1
    optimizer: Literal["adamw", "muon"] = "adamw"
    warmup: float = 0.1
    schedule: Literal["linear", "inverse-sqrt", "constant"] = "linear"
    weight_decay: float = 0
    clip: float = 0
    patience: int = 0
    average: int = 1


@dataclass(frozen=True, kw_only=True)
class Decoding:
    """What training does not read. A size sets these for each model that has a search."""

    beam: int | None = None
    length_penalty: float | None = None


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Decoding, Optimisation, Architecture):
    """A section under `models`."""
