"""Write what follows from the code: the config's reference and schema, and the rule graph."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from wordorder.config.load import SIZES
from wordorder.config.sections import Study
from wordorder.config.types import Config, DescribedSchema, inline_refs
from wordorder.util.files import write_lines

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "<!-- Written by `make docs`. Do not edit. -->"
SHARED = {"Source": "A source", "Output": "An output", "Alignment": "An aligner"}
SHARED |= {"Policy": "An IL", "ModelSettings": "A model"}
"""The classes that have a table of their own, and its heading."""
TYPES = {"integer": "whole number", "number": "number", "boolean": "`true`, `false`"}


class Schema(DescribedSchema):
    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def get_default_value(self, schema: Any) -> Any:
        is_list = isinstance(value := schema.get("default_factory", dict)(), list) and value
        return value if is_list else super().get_default_value(schema)


def _schema() -> Config:
    """A size gives what the classes require, so a config need not."""
    schema = TypeAdapter(Study).json_schema(schema_generator=Schema)
    for name in "ModelSettings", "Text", "Resources", "Instances", "Probing":
        del schema["$defs"][name]["required"]
    return schema | {"required": ["name", "corpora"]}


def schema_page() -> Iterator[str]:
    yield json.dumps(_schema(), ensure_ascii=False, indent=1)


def _values(node: Config) -> str:
    if heading := SHARED.get(node.get("title", "")):
        return f"[{heading.lower().replace('il', 'IL')}](#{heading.lower().replace(' ', '-')})"
    if "enum" in node:
        return ", ".join(f"`{value}`" for value in node["enum"])
    if node.get("type") == "array":
        return f"a list: {_values(node['items'])}"
    if "type" not in node:
        return " or ".join(map(_values, node["anyOf"]))
    limit = f" up to {node['maximum']}" if "maximum" in node else ""
    return f"{TYPES.get(node['type'], node.get('title', 'text'))}{limit}"


def _default(value: Any) -> str:
    values = [] if value in (None, "") else value if isinstance(value, list) else [value]
    return ", ".join(f"`{json.dumps(item)}`" for item in values).replace('"', "")


def _rows(node: Config, prefix: str = "", about: str = "") -> Iterator[str]:
    children = node.get("properties") or {
        "NAME": node["additionalProperties"] | {"description": about}
    }
    for key, child in children.items():
        name, described = prefix + key, child.get("description", "")
        if child.get("type") != "object" or child.get("title") in SHARED:
            usual = _default(child.get("default"))
            yield f"| `{name}` | {_values(child)} | {usual} | {described} |"
        else:
            if "properties" in child:
                yield f"| **`{name}`** | | | {described} |"
            yield from _rows(child, f"{name}.", described)


def _flat(section: Config, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in section.items():
        yield from (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
        )


def config_page() -> Iterator[str]:
    schema = _schema()
    yield f"# Config reference\n\n{NOTICE}\n\n{schema['description']}"
    yield "Each setting is the default below, then [the size's value](#sizes), then yours."
    yield "An editor can check a config against [the JSON schema](config.schema.json)."
    sections = {"Keys": schema} | {title: schema["$defs"][name] for name, title in SHARED.items()}
    for title, node in sections.items():
        yield f"\n## {title}\n\n| key | values | default | meaning |\n|---|---|---|---|"
        yield from _rows(inline_refs(node, schema["$defs"]))
    sizes = {name: dict(_flat(size)) for name, size in SIZES.items()}
    yield "\n## Sizes\n"
    yield "Under `models`, `transformer`, `pointer` and `pairwise` are the reorderers, and `neural`"
    yield "is the translation study's translator. In probing, `wrd` is an encoder that learns with"
    yield "its detector, `translation` a translator, and `probe` a detector on a frozen encoder."
    yield f"\n| key | {' | '.join(sizes)} |\n|---|{'--:|' * len(sizes)}"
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


PAGES = {"config.md": config_page, "config.schema.json": schema_page, "rules.md": rule_graph}

if __name__ == "__main__":
    for page, lines in PAGES.items():
        write_lines(ROOT / "docs" / page, lines())
