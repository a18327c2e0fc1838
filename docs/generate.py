"""Write the pages that follow from the code: the config's reference, and the rule graph."""

import dataclasses
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import yaml

from wordorder.components import ALIGNERS, ENCODERS
from wordorder.config.models import ModelSettings
from wordorder.config.schema import written_out
from wordorder.config.sections import Alignment, Output, Study
from wordorder.config.typed import Config
from wordorder.util.files import write_lines

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "<!-- Written by `make docs`. Do not edit. -->"
SHARED = {
    "sources": "a list of [sources](#a-source)",
    "model": "[model settings](#a-model)",
    "output": "[an output](#an-output)",
    "il": "[an IL](#an-il)",
    "alignment": "[an aligner](#an-aligner)",
}
COMPONENTS = {"encoder": ENCODERS, "aligner": ALIGNERS}
TYPES = {
    "integer": "whole number",
    "number": "number",
    "boolean": "`true`, `false`",
    "null": "`null`",
}


def _load(name: str) -> Config:
    return yaml.safe_load((ROOT / "workflow" / "schemas" / name).read_text(encoding="utf-8"))


def _shared(node: Config) -> str | None:
    return SHARED.get(node.get("$ref", "").removeprefix("#/$defs/"))


def _values(node: Config, schema: Config) -> str:
    whole = written_out(node, schema["$defs"])
    if shared := _shared(node):
        return shared
    if kind := COMPONENTS.get(whole.get("format", "")):
        names = ", ".join(f"`{name}`" for name in kind.built_in)
        return f"{names}, or [a path](components.md)"
    if whole.get("format") == "reorderer":
        return "[a reorderer's name](methods.md#reordering), or [a path](components.md)"
    if "enum" in whole:
        return ", ".join(f"`{value}`" for value in whole["enum"])
    if whole["type"] == "array":
        return f"a list: {_values(node.get('items', whole['items']), schema)}"
    types = whole["type"] if isinstance(whole["type"], list) else [whole["type"]]
    limit = f" up to {whole['maximum']}" if "maximum" in whole else ""
    text = "path" if whole.get("format") == "path" else "text"
    return " or ".join((TYPES | {"string": text})[name] for name in types) + limit


def _section(kind: Any) -> Any:
    """Find the class of the section that a type holds, if it holds one."""
    return (
        kind
        if dataclasses.is_dataclass(kind)
        else next(filter(None, map(_section, get_args(kind))), None)
    )


def _default(field: dataclasses.Field[Any] | None) -> str:
    if field is None:
        return ""
    value = (
        field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
    )
    if value in (dataclasses.MISSING, None, [], {}) or dataclasses.is_dataclass(value):
        return ""
    values = value if isinstance(value, list) else [value]
    return ", ".join(f"`{json.dumps(item)}`" for item in values).replace('"', "")


def _rows(
    node: Config, schema: Config, section: Any, prefix: str = "", about: str = ""
) -> Iterator[str]:
    children = dict(node.get("properties", {}))
    if node.get("additionalProperties"):
        children["NAME"] = node["additionalProperties"]
    fields = {field.name: field for field in dataclasses.fields(section)} if section else {}
    for key, child in children.items():
        whole = written_out(child, schema["$defs"])
        name, field = f"{prefix}{key}", fields.get(key)
        described = child.get(
            "description", about if key == "NAME" else whole.get("description", "")
        )
        if whole.get("type") != "object" or _shared(child):
            yield f"| `{name}` | {_values(child, schema)} | {_default(field)} | {described} |"
        else:
            if "properties" in whole:
                yield f"| **`{name}`** | | | {described} |"
            inner = _section(field.type) if field else section
            own = schema["$defs"].get(child.get("$ref", "").removeprefix("#/$defs/"), {})
            yield from _rows(own | child, schema, inner, f"{name}.", described)


def _flat(section: Config, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in section.items():
        yield from (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
        )


def config_page() -> Iterator[str]:
    schema = _load("config.schema.yaml")
    yield f"# Config reference\n\n{NOTICE}\n\n{schema['description']}"
    yield "Each setting is the default below, then [the size's value](#sizes), then yours."
    sections = {
        "Keys": (schema, Study),
        "A source": (schema["$defs"]["source"], None),
        "An output": (schema["$defs"]["output"], Output),
        "An aligner": (schema["$defs"]["alignment"], Alignment),
        "An IL": (schema["$defs"]["il"], None),
        "A model": (schema["$defs"]["model"], ModelSettings),
    }
    for title, (node, section) in sections.items():
        yield f"\n## {title}\n\n| key | values | default | meaning |\n|---|---|---|---|"
        yield from _rows(node, schema, section)
    sizes = {name: dict(_flat(size)) for name, size in _load("sizes.yaml").items()}
    yield f"\n## Sizes\n\n| key | {' | '.join(sizes)} |\n|---|{'--:|' * len(sizes)}"
    for key in sorted({key for size in sizes.values() for key in size}):
        yield f"| `{key}` | {' | '.join(str(size.get(key, '')) for size in sizes.values())} |"


def rule_graph() -> Iterator[str]:
    """Draw the demo's rules, less the report's, which read from everywhere."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "wordorder", "run", "reordering", "smt", "probing"]
        dot = subprocess.run(
            [*command, "--rulegraph"], cwd=folder, capture_output=True, text=True, check=True
        ).stdout
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = sorted(f"{names[a]} --> {names[b]}" for a, b in re.findall(r"(\d+) -> (\d+)", dot))
    yield f"# Rule graph\n\n{NOTICE}\n\nThe demo's studies. The report's rules follow them all."
    yield "\n```mermaid\nflowchart TD"
    yield from (f"  {edge}" for edge in edges)
    yield "```"


PAGES = {"config.md": config_page, "rules.md": rule_graph}

if __name__ == "__main__":
    for page, lines in PAGES.items():
        write_lines(ROOT / "docs" / page, lines())
