"""Say where a config file is not YAML. Snakemake would say only that it is not."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from wordorder.errors import UserError

_NUMBERS = ("tag:yaml.org,2002:int", "tag:yaml.org,2002:float")


def _nodes(node: yaml.Node) -> Iterator[yaml.Node]:
    yield node
    if isinstance(node, yaml.CollectionNode):
        for item in node.value:
            yield from _nodes(item[1] if isinstance(node, yaml.MappingNode) else item)


def _surprises(root: yaml.Node) -> Iterator[tuple[yaml.Node, str]]:
    """Find what YAML readers take, without a word, for something else than was meant."""
    for node in _nodes(root):
        if isinstance(node, yaml.MappingNode):
            names = [key.value for key, _ in node.value]
            for place, (key, _) in enumerate(node.value):
                if key.value in names[:place] and key.value != "<<":
                    fault = "stands here a second time, which would hide the first. Join the two"
                    yield key, f"'{key.value}' {fault}."
        elif node.tag in _NUMBERS and re.search(r":|^[-+]?0+[1-7][0-7_]+$", node.value):
            base = 60 if ":" in node.value else 8
            cure = "120 for two hours in minutes" if base == 60 else "no leading zero"
            yield (
                node,
                f"YAML reads {node.value} in base {base}, as {yaml.safe_load(node.value):,}. Write "
                f"a plain number ({cure}), or put text in 'single quotes'.",
            )


def check_syntax(path: str | Path) -> None:
    if not Path(path).is_file():
        raise UserError(f"The config file {path} does not exist. Check its path.")
    try:
        text = Path(path).read_text(encoding="utf-8")
        # JSON, which Snakemake reads too, may be indented with tabs.
        root = yaml.compose(text.expandtabs() if Path(path).suffix == ".json" else text)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(
            f"{path}, line {line}: this is not YAML ({error.problem}). Indent with spaces, not "
            "tabs, and put text that has a colon or a backslash in 'single quotes'."
        ) from None
    except yaml.YAMLError:
        raise UserError(f"{path} has control characters. Save it as plain UTF-8 text.") from None
    if not isinstance(root, yaml.MappingNode):
        raise UserError(f"{path} has no 'key: value' lines. `wordorder init` writes a config.")
    for node, fault in _surprises(root):
        raise UserError(f"{path}, line {node.start_mark.line + 1}: {fault}")
