"""Check a config, as YAML gave it, against the schema. Snakemake brings jsonschema."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from wordorder.config.typed import Config
from wordorder.errors import suggestion

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+")


def written_out(node: Any, definitions: Mapping[str, Any]) -> Any:
    """Put each `$ref`'s definition in its place, so that a key's node says all about it."""
    if not isinstance(node, dict):
        return node
    own = {key: written_out(item, definitions) for key, item in node.items()}
    name = own.pop("$ref", "").removeprefix("#/$defs/")
    return written_out(definitions.get(name), definitions) | own if name else own


def as_meant(value: Any, node: Mapping[str, Any]) -> Any:
    """Undo YAML's surprises: `3e-3` is a number, `no` is Norwegian, and a bare key is a section."""
    types = node.get("type", [])
    if isinstance(value, Mapping):
        items = (("no" if key is False else str(key), item) for key, item in value.items())
        known, other = node.get("properties", {}), node.get("additionalProperties") or {}
        return {key: as_meant(item, known.get(key, other)) for key, item in items}
    if isinstance(value, list):
        return [as_meant(item, node.get("items", {})) for item in value]
    if value is None and types == "object":
        return {}
    if types == "string" and isinstance(value, int):
        return "no" if value is False else value if value is True else str(value)
    if node.get("format") == "path" and isinstance(value, str):
        return os.path.expanduser(value)
    if types in ("number", "integer") and isinstance(value, str) and _NUMBER.fullmatch(value):
        value = float(value)
    if isinstance(value, str) and types and "string" not in types:
        # Inside a section, Snakemake's --config leaves every value a string.
        with suppress(ValueError):
            value = json.loads(value.lower())
    if types == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def schema_faults(config: Config, schema: Mapping[str, Any]) -> Iterator[str]:
    for error in Draft202012Validator(schema).iter_errors(config):
        yield from _describe(error)


def _describe(error: ValidationError) -> Iterator[str]:
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in error.path)
    place = "".join(parts).lstrip(".") or "top level"
    node: Any = error.schema
    value: Any = error.instance
    if error.validator == "additionalProperties":
        for key in sorted(value.keys() - node["properties"].keys()):
            yield f"{place}: there is no key '{key}'. {suggestion(key, node['properties'])}"
    elif error.validator == "enum":
        yield f"{place}: '{value}' is not allowed. {suggestion(str(value), node['enum'])}"
    elif error.validator == "type" and node["type"] == "array":
        yield f"{place}: this must be a list. Put it in [brackets], or start each item with '- '."
    else:
        yield f"{place}: {error.message}. {node.get('description', '')}".rstrip()
