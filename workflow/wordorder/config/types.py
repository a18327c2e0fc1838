"""The types that settings are declared with, and their validation, with errors worded for users."""

import ast
import dataclasses
import inspect
import itertools
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar, cast, dataclass_transform

import pydantic
from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from wordorder.errors import UserError, suggestion

Config = dict[str, Any]
"""A config, or a part of one, as plain data."""
Item = TypeVar("Item")

CONFIG = pydantic.ConfigDict(extra="forbid", defer_build=True)
_LIST = "this must be a list. Put it in [brackets], or start each item with '- '."


def _distinct(items: list[Item]) -> list[Item]:
    if len(set(items)) < len(items):
        raise ValueError(f"{items} has an item twice")
    return items


def _as_text(value: object) -> object:
    """YAML reads `no`, the code of Norwegian, as false, and a name such as 2026 as a number."""
    return "no" if value is False else str(value) if type(value) is int else value


def matching(pattern: str, hint: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"'{text}' is not allowed. {hint}")
        return text

    return AfterValidator(check)


Str = Annotated[str, BeforeValidator(_as_text)]
Path = Annotated[Str, Field(min_length=1, title="path"), AfterValidator(os.path.expanduser)]
Identifier = Annotated[Str, matching(r"[A-Za-z0-9][A-Za-z0-9_-]*", "Use letters, digits, - and _")]
Count = Annotated[int, Field(ge=1)]
Share = Annotated[float, Field(ge=0, lt=1)]
Distinct = Annotated[list[Item], AfterValidator(_distinct)]
NonEmpty = Annotated[Distinct[Item], Field(min_length=1)]


def default(value: Item) -> Item:
    """Give a list or a dict as a field's default."""
    return dataclasses.field(default_factory=lambda: json.loads(json.dumps(value)))


def structure(kind: type[Item], data: Any) -> Item:
    """Build a value from plain data. A dataclass ignores keys that are not its fields."""
    if dataclasses.is_dataclass(kind):
        given = data if isinstance(data, Mapping) else vars(data)
        data = {name: given[name] for name in kind.__dataclass_fields__ if name in given}
    return pydantic.TypeAdapter(kind).validate_python(data)


def plain(**values: object) -> Config:
    """Convert a job's settings to JSON types, which Snakemake can compare between runs."""
    return json.loads(json.dumps(values, default=dataclasses.asdict))


class DescribedSchema(GenerateJsonSchema):
    """Describes each key by its docstring. pydantic's own option for that slows every import."""

    def _described(self, node: Config, kind: type) -> Config:
        for base in (each for each in kind.__mro__ if each.__module__.startswith("wordorder")):
            (definition,) = ast.parse(inspect.getsource(base)).body
            for pair in itertools.pairwise(definition.body):  # type: ignore[attr-defined]
                match pair:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(text)):
                        node["properties"][name]["description"] = text
        return node

    def dataclass_schema(self, schema: Any) -> Config:
        return self._described(super().dataclass_schema(schema), schema["cls"])

    def typed_dict_schema(self, schema: Any) -> Config:
        return self._described(super().typed_dict_schema(schema), schema["cls"])


def inline_refs(node: Any, definitions: Config | None = None) -> Any:
    """Spell out each `$ref` of a JSON schema, and take the value of an optional key."""
    if not isinstance(node, dict):
        return node
    definitions = definitions or node.get("$defs", {})
    own = {key: inline_refs(item, definitions) for key, item in node.items() if key != "$defs"}
    if "$ref" in own:
        return inline_refs(definitions[own.pop("$ref").rpartition("/")[2]], definitions) | own
    kinds = [inline_refs(x, definitions) for x in node.get("anyOf", []) if x.get("type") != "null"]
    return kinds[0] | own if len(kinds) == 1 else own


def _messages(errors: ValidationError, schema: Config) -> Iterator[str]:
    for error in errors.errors():
        node, parent, path = schema, schema, list[str]()
        for key in error["loc"]:
            if isinstance(key, int) or node.get("type") == "object":
                inner = node.get("items") or node.get("additionalProperties") or {}
                parent, node = node, node.get("properties", {}).get(key, inner)
                path.append(f"[{key + 1}]" if isinstance(key, int) else f".{key}")
        kind, last = error["type"], path[-1][1:] if path else ""
        if kind in ("unexpected_keyword_argument", "extra_forbidden"):
            problem = (
                f"there is no key '{path.pop()[1:]}'. {suggestion(last, parent['properties'])}"
            )
        elif kind == "literal_error":
            known = map(str, node.get("enum") or [node.get("const")])
            problem = f"'{error['input']}' is not allowed. {suggestion(str(error['input']), known)}"
        elif kind == "value_error":
            problem = f"{error['ctx']['error']}."
        elif kind == "missing":
            problem = f"add '{path.pop()[1:]}'. {node.get('description', '')}"
        else:
            wanted = re.sub(r"^Input| or an instance of \w+", "", error["msg"])
            problem = f"{error['input']!r:.60}{wanted}" if wanted[0] == " " else wanted
            problem = _LIST if kind == "list_type" else f"{problem}. {node.get('description', '')}"
        yield f"{''.join(path).lstrip('.') or 'top level'}: {problem}".rstrip()


@contextmanager
def _explaining(kind: type, heading: str = "") -> Iterator[None]:
    try:
        yield
    except ValidationError as errors:
        schema = inline_refs(TypeAdapter(kind).json_schema(schema_generator=DescribedSchema))
        lines = dict.fromkeys(_messages(errors, schema))
        raise UserError("\n  ".join([heading, *lines]).strip()) from None


def validated(kind: type[Item], data: Mapping[str, Any], heading: str = "") -> Item:
    """Return the settings, or raise with a line for each error."""
    with _explaining(kind, heading):
        return TypeAdapter(kind).validate_python(data)


@dataclass_transform(frozen_default=True, field_specifiers=(dataclasses.field,))
def settings(kind: type[Item]) -> type[Item]:
    """Make a class a pydantic dataclass. Its fields' docstrings go into docs/config.md."""
    return cast(type[Item], pydantic.dataclasses.dataclass(kind, frozen=True, config=CONFIG))


def built_by_users(kind: type[Item]) -> type[Item]:
    """Make the class's constructor raise `UserError` for bad values, as loading a config does."""
    made: Any = kind
    pydantic.dataclasses.rebuild_dataclass(made)
    made.__init__ = _explaining(kind)(made.__init__)
    return kind
