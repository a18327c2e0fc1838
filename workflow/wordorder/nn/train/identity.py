"""What makes a training the same training: its data, settings, components and revision.

The Snakefile imports this: standard library only.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from wordorder.components import ENCODERS, Component
from wordorder.config.models import Architecture

REVISION = 1
"""Of the training code that all networks share. Raise it with any change that alters the weights:
every network is then trained again. tests/nn/test_revision.py notices such a change."""

_TRAINED = {"encoder": "Sublayer", "reorderer": "Network"}

Description = Mapping[str, Any]


def training_code(components: Iterable[Component]) -> dict[str, int | str]:
    hashes = {
        f"{c.kind.noun} {c.name}": c.own_hash(_TRAINED[c.kind.noun], "POSITIONS")
        for c in components
    }
    return {"revision": REVISION, **hashes}


def describe_shape(shape: Architecture) -> dict[str, Any]:
    """Give the encoder by its name, since it makes no difference where its file lies."""
    return asdict(replace(shape, encoder=ENCODERS.find(shape.encoder).name))


def digest(identity: object) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:16]


def training_key(description: Description, data: list[str]) -> str:
    """Hash a description and the data's digests. `1` and `1.0` are one setting."""
    return digest(json.loads(json.dumps([description, data]), parse_int=float))
