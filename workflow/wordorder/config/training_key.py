"""A training's key: a hash of its data, settings and versions. A new key means retraining."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from wordorder.components import ENCODERS, Component
from wordorder.config.models import Architecture

REVISION = 1
"""The version of the shared training code. Raise it with any change that alters the weights,
so that every network is retrained. tests/nn/test_revision.py notices such a change."""
UNKEYED: dict[str, object] = {"encoder": "san", "optimizer": "adamw", "schedule": "linear"}
"""Settings with these values are left out of keys. Keep them fixed when a default changes."""
UNKEYED |= {"batch_unit": "tokens", "warmup": 0.1, "accumulate": 1, "average": 1, "options": {}}
UNKEYED |= dict.fromkeys(["dropout", "attention_dropout", "word_dropout", "label_smoothing"], 0)
UNKEYED |= {"weight_decay": 0, "clip": 0, "patience": 0, "pretrained": None}
SECTIONS = ("architecture", "training")
"""The parts of a description that hold settings."""

Description = Mapping[str, Any]


def training_code(components: Iterable[Component]) -> dict[str, int | str]:
    return {"revision": REVISION} | {c.title: c.version for c in components}


def describe_config(config: Architecture) -> dict[str, Any]:
    """Give the encoder by its name, since it makes no difference where its file lies."""
    return asdict(replace(config, encoder=ENCODERS.find(config.encoder).name))


def keyed(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if (name, value) not in UNKEYED.items()}


def digest(identity: object) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:16]


def numeric_digest(identity: object) -> str:
    """Like `digest`, but `1` and `1.0` are one value."""
    return digest(json.loads(json.dumps(identity), parse_int=float))


def training_key(description: Description, data: list[str]) -> str:
    """Hash a description and the data's digests."""
    settings = {key: keyed(description[key]) for key in SECTIONS if key in description}
    return numeric_digest([{**description, **settings}, data])
