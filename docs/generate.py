"""Write the pages that follow from the code: the config's reference, and the rule graph."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from wordorder.config.resolve import Config, follow
from wordorder.util.files import write_lines

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "<!-- Written by `make docs`. Do not edit. -->"
SHARED = {"sources": "a list of [sources](#a-source)", "model": "[model settings](#a-model)"}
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
    whole = follow(node, schema)
    if shared := _shared(node):
        return shared
    if "enum" in whole:
        return ", ".join(f"`{value}`" for value in whole["enum"])
    if whole["type"] == "array":
        return f"a list: {_values(whole['items'], schema)}"
    names = whole["type"] if isinstance(whole["type"], list) else [whole["type"]]
    limit = f" up to {whole['maximum']}" if "maximum" in whole else ""
    text = "path" if whole.get("format") == "path" else "text"
    return " or ".join((TYPES | {"string": text})[name] for name in names) + limit


def _rows(node: Config, schema: Config, prefix: str = "", about: str = "") -> Iterator[str]:
    children = dict(node.get("properties", {}))
    if node.get("additionalProperties"):
        children["NAME"] = node["additionalProperties"]
    for key, child in children.items():
        whole, name = follow(child, schema), f"{prefix}{key}"
        described = child.get(
            "description", about if key == "NAME" else whole.get("description", "")
        )
        if whole.get("type") != "object" or _shared(child):
            default = json.dumps(whole["default"]).replace('"', "") if "default" in whole else ""
            default = "all" if default.count(",") > 1 else default and f"`{default}`"
            yield f"| `{name}` | {_values(child, schema)} | {default} | {described} |"
        else:
            if "properties" in whole:
                yield f"| **`{name}`** | | | {described} |"
            yield from _rows(whole, schema, f"{name}.", described)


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
        "Keys": schema,
        "A source": schema["$defs"]["source"],
        "A model": schema["$defs"]["model"],
    }
    for title, node in sections.items():
        yield f"\n## {title}\n\n| key | values | default | meaning |\n|---|---|---|---|"
        yield from _rows(node, schema)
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
