"""Say where a config file is not YAML. Snakemake would say only that it is not."""

from collections.abc import Iterator
from pathlib import Path

import yaml

from wordorder.errors import UserError


def _repeated_keys(node: yaml.Node) -> Iterator[yaml.Node]:
    """YAML readers keep the last of two equal keys, and drop the first without a word."""
    if isinstance(node, yaml.MappingNode):
        names = [key.value for key, _ in node.value]
        for place, (key, value) in enumerate(node.value):
            if key.value in names[:place] and key.value != "<<":
                yield key
            yield from _repeated_keys(value)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _repeated_keys(item)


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
    for key in _repeated_keys(root):
        raise UserError(
            f"{path}, line {key.start_mark.line + 1}: '{key.value}' stands here a second time, "
            "which would hide the first. Join the two."
        )
