"""What makes a training the same training: its data, settings, components and revision."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, fields, replace
from typing import Any

from wordorder.components import ENCODERS, Component
from wordorder.config.models import Architecture, ModelSettings

REVISION = 1
"""Of the training code and the defaults that all networks share. Raise it with any change that
alters the weights: every network is then trained again. tests/nn/test_revision.py notices one."""
DEFAULTS = {setting.name: setting.default for setting in fields(ModelSettings)}
SECTIONS = ("architecture", "training")
"""The parts of a description that hold settings."""

Description = Mapping[str, Any]


def training_code(components: Iterable[Component]) -> dict[str, int | str]:
    return {"revision": REVISION} | {c.title: c.training_hash for c in components}


def describe_config(config: Architecture) -> dict[str, Any]:
    """Give the encoder by its name, since it makes no difference where its file lies."""
    return asdict(replace(config, encoder=ENCODERS.find(config.encoder).name))


def without_defaults(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Leave out what is at its default, so that a new setting changes no training's key."""
    return {
        name: value for name, value in settings.items() if (name, value) not in DEFAULTS.items()
    }


def digest(identity: object) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:16]


def numeric_digest(identity: object) -> str:
    """Like `digest`, but `1` and `1.0` are one value."""
    return digest(json.loads(json.dumps(identity), parse_int=float))


def training_key(description: Description, data: list[str]) -> str:
    """Hash a description and the data's digests."""
    settings = {key: without_defaults(description[key]) for key in SECTIONS if key in description}
    return numeric_digest([{**description, **settings}, data])
