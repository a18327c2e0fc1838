"""A network that a study asks for. It is trained into trained/, and gets a folder in models/."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from wordorder.components import ENCODERS, Component
from wordorder.config import training_key
from wordorder.config.migration import old_codes
from wordorder.config.models import Architecture, Decoding, ModelSettings, Optimisation
from wordorder.config.types import Config, plain, structure
from wordorder.errors import UserError
from wordorder.nn.card import Card
from wordorder.nn.folder import FORMAT, read_description
from wordorder.util.code_hash import hash_files

_TOKENS_PER_SENTENCE = 25
_CHECKPOINT_WEIGHTS = 10e6
"""Probing a frozen checkpoint like BERT takes about as long as training so many weights."""


@dataclass(frozen=True)
class Network:
    folder: str
    trained: str
    profile: str
    label: dict[str, Any]
    title: str
    model: ModelSettings
    config: Architecture | None
    """None for a Hugging Face checkpoint."""
    card: Card
    reorderer: Component | None = None
    facts: dict[str, str] = field(default_factory=dict)
    pipeline: str | None = None
    """For a checkpoint's detector, which has no text pipeline of its own."""
    preorderer: str | None = None

    def __post_init__(self) -> None:
        if self.config:  # Its key has the value of each option that its own components declare.
            declared = {key for each in self.components for key in each.options}
            given = {key: value for key, value in self.config.options.items() if key in declared}
            config = replace(self.config, options=given).with_options(*self.components)
            object.__setattr__(self, "config", config)

    @property
    def parts(self) -> dict[str, str]:
        """What its model folder is made from."""
        parts = {"network": self.trained, "profile": self.profile, "pipeline": self.pipeline}
        parts["preorderer"] = self.preorderer
        return {name: path for name, path in parts.items() if path}

    @property
    def checkpoints(self) -> Path:
        return Path(self.folder).parent / "checkpoints" / Path(self.folder).name

    @property
    def training(self) -> Config:
        return asdict(structure(Optimisation, self.model)) | {"seed": self.label["seed"]}

    @property
    def components(self) -> list[Component]:
        encoder = ENCODERS.find(self.config.encoder) if self.config else None
        return [component for component in (self.reorderer, encoder) if component]

    @property
    def work(self) -> float:
        """Weights times tokens seen, which a training's time follows."""
        model = self.model
        batch = model.batch_size * (_TOKENS_PER_SENTENCE if model.batch_unit == "sentences" else 1)
        weights = model.layers * (4 * model.width**2 + 2 * model.width * model.feed_forward)
        tokens = model.steps * model.accumulate * batch
        return tokens * (weights if self.config else _CHECKPOINT_WEIGHTS)

    def settings(self, **more: object) -> Config:
        return plain(
            config=self.config,
            plan=self.training,
            checkpoints=str(self.checkpoints),
            reorderer=self.reorderer and self.reorderer.reference,
            **more,
        )

    def code(self) -> Config:
        """Unlike other jobs, a training does not follow the shared code, only its revision.

        Its job also copies a user's components, whose search may change without training anything.
        """
        copied = hash_files(file for each in self.components for file in each.users_files)
        return plain(**training_key.training_code(self.components), copied=copied, format=FORMAT)

    def folder_settings(self) -> Config:
        card = replace(self.card, decoding=structure(Decoding, self.model))
        return plain(card=card, facts=self.facts)

    def changes(self) -> list[str] | None:
        """Say what makes it certain to be trained again; None if it has never been trained.

        Whether its data differs is not known until the jobs before it have run.
        """
        for folder in self.trained, self.folder:
            with suppress(UserError):
                changes = list(self._changes(read_description(folder)))
                kept = any(self.checkpoints.glob("*/checkpoint.pt"))
                return changes or ([] if kept else ["its checkpoint was deleted"])
        return None

    def _changes(self, before: training_key.Description) -> Iterator[str]:
        old = training_key.UNKEYED | before.get("architecture", {}) | before["training"]
        config = training_key.describe_config(self.config) if self.config else {}
        for key, value in (config | self.training).items():
            if old.get(key) != value:
                yield f"{key}: {old.get(key)} → {value}"
        codes = [
            training_key.training_code(self.components),
            *old_codes(self.components, Path(self.folder)),
        ]
        for part, value in before.get("code", {"revision": 1}).items():
            if all(code.get(part, value) != value for code in codes):
                yield f"the {'shared training code' if part == 'revision' else part} has changed"
