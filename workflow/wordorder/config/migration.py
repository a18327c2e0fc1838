"""Open what earlier releases stored: configs, descriptions of model folders, and checkpoints.

Releases are named by their commits: c2c9fac, 701e7eb and 4ac2d93, oldest first.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from wordorder.components import VERSIONS, Component
from wordorder.config import training_key as keys
from wordorder.config.types import Config
from wordorder.util.code_hash import LIBRARY, hash_files
from wordorder.util.files import read_json

# The keys of c2c9fac and 701e7eb held each of these settings, whatever its value.
_KEYED = {"encoder", "dropout", "attention_dropout", "word_dropout", "label_smoothing", "clip"}
_KEYED |= {"batch_unit", "accumulate", "warmup", "schedule", "weight_decay", "patience", "average"}
# c2c9fac's hash of all the code of a reorderer, a translator and a detector, under two Pythons.
_C2C9FAC = ["ab4a172d08660b4b", "ff6526e025435ddf", "ddf1d76bd7d06937"]
_C2C9FAC += ["ad1ea229d66bd747", "53314fb607a86c57", "939cc1096bc681d6"]
# What 701e7eb had in place of each built-in network's version.
_701E7EB = {
    "1b7a9529f70c8dd0": "fc3d4ff912b00bcd",
    "0d8f3d849c3a4844": "a26f53a06ba02cc3",
    "df650f2feecc67c8": "5cefb15329f16d9e",
    "a90a9248ec008275": "bcfd63d698d5c29b",
    "a3d4d9609768b7ad": "5ee27dd63ed9242e",
    "0cc196e40454ab42": "64c74b350bcbb303",
    "aa4518b4ab8dfe9f": "fe20ed200043ed60",
    "ff7844de3a6443c8": "2a7e391472f23ebc",
    "15205cfa18629e34": "1217147b01ff556e",
    "cf524fe21ae03b75": "3fd801a012cefaf0",
    "ebc76e81fe930ed5": "600de34873ffae58",
    "e050be17e868d7e6": "13f2d0c3276f5379",
    "d12b6e77139433bf": "9849443c3c73e998",
    "8cdb5e57e822455d": "f70fd1076746eba0",
}


def upgrade_config(config: Config, warn: Callable[[str], None]) -> Config:
    """Translate the removed keys `alignment.add_agreed` and `alignment.bf16`."""
    if isinstance(config.get("analysis"), dict):
        config = config | {"analysis": upgrade_config(config["analysis"], warn)}
    if isinstance(config.get("alignment"), dict):
        config = config | {"alignment": (alignment := dict(config["alignment"]))}
        if alignment.pop("add_agreed", False):
            warn("alignment.add_agreed is ignored, since the aligner's own links are now better.")
        if "bf16" in alignment:
            alignment.setdefault("precision", "auto" if alignment.pop("bf16") else "fp32")
    return config


def _stored(model: Path) -> Config:
    with suppress(OSError, ValueError):
        return read_json(model / "model.json")
    return {}


def _old_version(component: Component, model: Path) -> str:
    """Return a component's version in 701e7eb: from our table, or from the stored model."""
    if component.is_built_in:
        return _701E7EB.get(VERSIONS.get(component.title, ""), "")
    copy, code = component.kind.stored_copy(model, component.name), _stored(model).get("code", {})
    if copy and copy.version == component.version and component.title in code:
        return code[component.title]
    network = component.reached(component.kind.required[0], "POSITIONS")
    return hash_files(file for file in network if not file.is_relative_to(LIBRARY))


def old_codes(components: Sequence[Component], model: Path) -> list[Config]:
    """Return what 701e7eb and 4ac2d93 had for `training_code`. `model` is the folder they left."""
    old = {each.title: _old_version(each, model) for each in components}
    users = {each.title: old[each.title] for each in components if not each.is_built_in}
    return [keys.training_code(components) | versions for versions in (old, users)]


def _old_keys(
    description: Mapping[str, Any], data: list[str], components: Sequence[Component], model: Path
) -> Iterator[str]:
    first, second = old_codes(components, model)
    yield keys.training_key({**description, "code": second}, data)
    old = {key: value for key, value in description.items() if key != "code"}
    for section in old.keys() & keys.SECTIONS:
        kept = _KEYED | keys.keyed(old[section]).keys()
        old[section] = {name: value for name, value in old[section].items() if name in kept}
    yield keys.numeric_digest([old | {"code": first}, data])
    if keys.REVISION == 1 and all(first.values()):
        # That release's keys distinguished 0 from 0.0, so use the values as they were stored.
        old |= {key: was for key, was in _stored(model).items() if old.get(key, ()) == was}
        yield from (keys.digest([old, *data, code]) for code in _C2C9FAC)


def adopt_checkpoint(
    description: Mapping[str, Any], data: list[str], components: Sequence[Component], folder: Path
) -> None:
    """If this training has a checkpoint under an old release's key, move it to `folder`."""
    if folder.exists():
        return
    model = folder.parent.parent.parent / folder.parent.name  # It lies beside `checkpoints/`.
    old = _old_keys(description, data, components, model)
    if found := next(filter(Path.exists, map(folder.with_name, old)), None):
        found.rename(folder)
