"""The settings of a network and of its training. The config's schema describes each key."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, Self


def rows_in(tokens: int, size: int) -> int:
    return max(1, tokens // max(1, size))


@dataclass(frozen=True)
class _Settings:
    @classmethod
    def pick(cls, settings: Mapping[str, Any]) -> Self:
        """Take this class's keys from a model's section of the config."""
        return cls(**{f.name: settings[f.name] for f in fields(cls) if f.name in settings})


@dataclass(frozen=True)
class Architecture(_Settings):
    layers: int
    width: int
    feed_forward: int
    heads: int
    encoder: str = "san"
    dropout: float = 0.0
    attention_dropout: float = 0.0
    word_dropout: float = 0.0
    label_smoothing: float = 0.0


@dataclass(frozen=True)
class Training(_Settings):
    steps: int
    batch_size: int
    learning_rate: float
    batch_unit: Literal["tokens", "sentences"] = "tokens"
    accumulate: int = 1
    warmup: float = 0.1
    schedule: Literal["linear", "inverse-sqrt", "constant"] = "linear"
    weight_decay: float = 0.0
    clip: float = 0.0
    validate_every: int = 1000
    patience: int = 0
    average: int = 1
    seed: int = 1

    def rows(self, size: int) -> int:
        """Return how many examples of this size make a batch."""
        return self.batch_size if self.batch_unit == "sentences" else rows_in(self.batch_size, size)

    def rate(self, step: int) -> float:
        """Return the learning rate of a step, counted from 1."""
        warmup = max(1.0, self.warmup if self.warmup >= 1 else self.warmup * self.steps)
        if step <= warmup:
            factor = step / warmup
        elif self.schedule == "linear":
            factor = (self.steps + 1 - step) / (self.steps + 1 - warmup)
        else:
            factor = (warmup / step) ** 0.5 if self.schedule == "inverse-sqrt" else 1.0
        return self.learning_rate * factor
