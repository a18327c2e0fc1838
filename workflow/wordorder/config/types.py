"""The types that settings are declared with, and their conversion to and from plain data."""

import dataclasses
import json
import os
import re
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, dataclass_transform

import pydantic
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

Config = dict[str, Any]
"""A config, or a part of one, as plain data."""
Item = TypeVar("Item")

CONFIG = ConfigDict(extra="forbid", defer_build=True)


@dataclass_transform(frozen_default=True, field_specifiers=(dataclasses.field,))
def settings(kind: type[Item]) -> type[Item]:
    """Make a class a pydantic dataclass. Its fields' docstrings go into docs/config.md."""
    return pydantic.dataclasses.dataclass(kind, frozen=True, config=CONFIG)


def _distinct(items: list[Item]) -> list[Item]:
    if len(set(items)) < len(items):
        raise ValueError(f"{items} has an item twice")
    return items


def _as_text(value: object) -> object:
    """YAML reads `no`, the code of Norwegian, as false, and a name such as 2026 as a number."""
    return "no" if value is False else str(value) if type(value) is int else value


def matching(pattern: str, cure: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"'{text}' is not allowed. {cure}")
        return text

    return AfterValidator(check)


Str = Annotated[str, BeforeValidator(_as_text)]
Path = Annotated[Str, Field(min_length=1, title="path"), AfterValidator(os.path.expanduser)]
Identifier = Annotated[Str, matching(r"[A-Za-z0-9][A-Za-z0-9_-]*", "Use letters, digits, - and _")]
Count, Whole = Annotated[int, Field(ge=1)], Annotated[int, Field(ge=0)]
Amount, Share = Annotated[float, Field(ge=0)], Annotated[float, Field(ge=0, lt=1)]
Distinct = Annotated[list[Item], AfterValidator(_distinct)]
Some = Annotated[Distinct[Item], Field(min_length=1)]


def default(value: Item) -> Item:
    """Give a list or a dict as a field's default."""
    return dataclasses.field(default_factory=lambda: json.loads(json.dumps(value)))


def structure(kind: type[Item], data: Any) -> Item:
    """Build a value from plain data. Of a larger section, a class takes the keys that it has."""
    if dataclasses.is_dataclass(kind):
        given = data if isinstance(data, Mapping) else vars(data)
        data = {
            field.name: given[field.name]
            for field in dataclasses.fields(kind)
            if field.name in given
        }
    return pydantic.TypeAdapter(kind).validate_python(data)


def plain(**values: object) -> Config:
    """Gather a job's settings as plain data, the only kind that Snakemake compares well."""
    return json.loads(json.dumps(values, default=dataclasses.asdict))
