"""Check plain data against a class of settings, and word pydantic's errors for a user."""

import ast
import inspect
import itertools
import re
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from wordorder.config.types import Config, Item
from wordorder.errors import UserError, suggestion

_LIST = "this must be a list. Put it in [brackets], or start each item with '- '."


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


def _faults(errors: ValidationError, schema: Config) -> Iterator[str]:
    for error in errors.errors():
        node, parent, path = schema, schema, list[str]()
        for key in error["loc"]:
            if isinstance(key, int) or node.get("type") == "object":
                inner = node.get("items") or node.get("additionalProperties") or {}
                parent, node = node, node.get("properties", {}).get(key, inner)
                path.append(f"[{key + 1}]" if isinstance(key, int) else f".{key}")
        kind, last = error["type"], path[-1][1:] if path else ""
        if kind in ("unexpected_keyword_argument", "extra_forbidden"):
            fault = f"there is no key '{path.pop()[1:]}'. {suggestion(last, parent['properties'])}"
        elif kind == "literal_error":
            known = map(str, node.get("enum") or [node.get("const")])
            fault = f"'{error['input']}' is not allowed. {suggestion(str(error['input']), known)}"
        elif kind == "value_error":
            fault = f"{error['ctx']['error']}."
        elif kind == "missing":
            fault = f"add '{path.pop()[1:]}'. {node.get('description', '')}"
        else:
            wanted = re.sub(r"^Input| or an instance of \w+", "", error["msg"])
            fault = f"{error['input']!r:.60}{wanted}" if wanted[0] == " " else wanted
            fault = _LIST if kind == "list_type" else f"{fault}. {node.get('description', '')}"
        yield f"{''.join(path).lstrip('.') or 'top level'}: {fault}".rstrip()


def validated(kind: type[Item], data: Mapping[str, Any], heading: str = "") -> Item:
    """Return the settings, or raise with a line for each fault."""
    adapter = TypeAdapter(kind)
    try:
        return adapter.validate_python(data)
    except ValidationError as errors:
        schema = inline_refs(adapter.json_schema(schema_generator=DescribedSchema))
        faults = dict.fromkeys(_faults(errors, schema))
        raise UserError("\n  ".join([heading, *faults]).strip()) from None
