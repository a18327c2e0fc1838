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


def follow(node: Mapping[str, Any], schema: Mapping[str, Any]) -> Config:
    """Return a node of the schema with its `$ref` written out."""
    if "$ref" not in node:
        return dict(node)
    rest = {key: value for key, value in node.items() if key != "$ref"}
    return follow(schema["$defs"][node["$ref"].removeprefix("#/$defs/")], schema) | rest


def _child(node: Mapping[str, Any], key: str, schema: Mapping[str, Any]) -> Config:
    other = node.get("additionalProperties")
    return follow(node.get("properties", {}).get(key, other or {}), schema)


def as_meant(value: Any, node: Mapping[str, Any], schema: Mapping[str, Any]) -> Any:
    """Undo YAML's surprises: `3e-3` is a number, `no` is Norwegian, and a bare key is a section."""
    types = node.get("type", [])
    if isinstance(value, Mapping):
        items = (("no" if key is False else str(key), item) for key, item in value.items())
        return {key: as_meant(item, _child(node, key, schema), schema) for key, item in items}
    if isinstance(value, list):
        return [as_meant(item, follow(node.get("items", {}), schema), schema) for item in value]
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
