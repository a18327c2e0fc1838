"""Go between the sections' classes and plain data, the only kind that Snakemake compares well."""

import dataclasses
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin

Config = dict[str, Any]
"""A config, or a part of one, before it has its class."""

Section = TypeVar("Section")


def structure(kind: type[Section], data: Any) -> Section:
    """Build a value from data that the schema has passed. Keys of no field are left out."""
    return _structure(kind, data)


def _structure(kind: Any, data: Any) -> Any:
    origin, inner = get_origin(kind), get_args(kind)
    if data is None:
        return None
    if origin is UnionType and NoneType in inner:
        return _structure(inner[0], data)
    if origin in (list, Sequence, Collection, Iterable):
        return [_structure(inner[0], item) for item in data]
    if origin in (dict, Mapping):
        return {key: _structure(inner[1], item) for key, item in data.items()}
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        given = data if isinstance(data, Mapping) else vars(data)
        fields = (field for field in dataclasses.fields(kind) if field.name in given)
        return kind(**{field.name: _structure(field.type, given[field.name]) for field in fields})
    return data


def plain(**values: object) -> dict[str, Any]:
    """Gather a job's settings as JSON would hold them."""
    return json.loads(json.dumps(values, default=dataclasses.asdict))
